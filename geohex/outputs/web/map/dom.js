// Every text goes into the page as text, never as markup.

/**
 * Make an element. A property with a hyphen in its name is an attribute, and a false child is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {...(Node | string | false | null | undefined)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  fill(made, ...children);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role" || name === "list") made.setAttribute(name, String(value));
    else made[name] = value;
  }
  return made;
}

/** @param {Element} parent @param {...(Node | string | false | null | undefined)} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/** A button whose face is a sign. @param {string} id @param {string} sign @param {string} label @param {() => unknown} onclick */
export function signButton(id, sign, label, onclick) {
  return element("button", { id, type: "button", className: "sign", title: label, "aria-label": label, onclick }, sign);
}

/** @param {HTMLCanvasElement} canvas */
export const penOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
