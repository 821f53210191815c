// Forms. A field has the name of the option that it sets, so a mistake can be shown beside it.
import { element, fill } from "./map/dom.js";
import { Fault } from "./server.js";

/** What the page calls the options that a message may name away from their own form. */
const WORDS = { grow: "Grow the map", year: "Year", hex_miles: "Hex width", hex_mm: "Hex width", at: "The place" };
let fields = 0;

/** Return a message with each option called as the page calls it. @param {string} message @param {HTMLFormElement} [form] */
export function worded(message, form) {
  return message.replace(/`(\w+)`/g, (_, name, start) => {
    const word = form?.querySelector(`[name="${name}"]`)?.getAttribute("data-word") ?? WORDS[name];
    return start ? (word ? `“${word}”` : name.replaceAll("_", " ")) : (word ?? plain(name));
  });
}

/** @param {string} label @param {HTMLElement} control @param {string} [hint] */
function labelled(label, control, hint) {
  const id = (control.id = `field-${++fields}`);
  control.dataset.word = label.split(/,| \(/)[0];
  control.setAttribute("aria-describedby", `${id}-fault`);
  const fault = element("p", { id: `${id}-fault`, className: "fault", role: "alert" });
  const className = control.matches("[type=checkbox]") ? "field tick" : "field";
  return element("div", { className }, element("label", { htmlFor: id }, label), control, hint && element("small", {}, hint), fault);
}

/** @param {string} label @param {string} name @param {Record<string, any>} properties Of the input, and a `hint` or `suggestions`. */
export function field(label, name, { hint, suggestions, ...properties } = {}) {
  const input = element("input", { name, autocomplete: "off", ...properties });
  const made = labelled(label, input, hint);
  if (suggestions) {
    input.setAttribute("list", `${input.id}-list`);
    made.append(element("datalist", { id: `${input.id}-list` }, ...suggestions.map((text) => new Option(text))));
  }
  return made;
}

/** @param {string} label @param {string} name @param {number | null} [value] @param {Record<string, any>} [properties] */
export const number = (label, name, value, properties) => field(label, name, { type: "number", step: "any", value: value ?? "", ...properties });

/** @param {string} label @param {string} name */
export const tick = (label, name, checked = false) => field(label, name, { type: "checkbox", checked });

/** @param {string} label @param {string} name @param {string | null} value @param {string} [hint] */
export const paragraph = (label, name, value, hint) => labelled(label, element("textarea", { name, rows: 3, value: value ?? "" }), hint);

/** @param {string} label @param {string} name @param {(string | string[])[]} options Values, or values with their words. @param {string} [value] */
export function choice(label, name, options, value) {
  const made = options.map((option) => (Array.isArray(option) ? new Option(option[1], option[0]) : new Option(plain(option), option)));
  return labelled(label, element("select", { name, ...(value && { value }) }, ...made));
}

/** @param {string} word Such as coast_access. */
export const plain = (word) => word[0].toUpperCase() + word.slice(1).replaceAll("_", " ");

/** @param {...(Node | false)} children */
export const row = (...children) => element("div", { className: "row" }, ...children);

/** @param {string} text */
export const hint = (text) => element("p", { className: "hint" }, text);

/** @param {string} text @param {() => unknown} onclick @param {Record<string, unknown>} [properties] */
export const button = (text, onclick, properties) => element("button", { type: "button", className: "plain", onclick, ...properties }, text);

/** Return a form's values by name. One that is empty or hidden is left out. @param {HTMLFormElement} form @returns {Record<string, any>} */
export function valuesOf(form) {
  const controls = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]")]);
  const given = controls.filter(({ type, checked }) => type !== "radio" || checked).filter((control) => !control.closest("[hidden]"));
  for (const { name, validity } of given) {
    if (validity.badInput) throw new Fault("Give a number.", name);
  }
  const valueOf = ({ type, value, checked }) => (type === "checkbox" ? checked : type === "number" ? Number(value) : value);
  return Object.fromEntries(given.filter(({ value }) => value.trim()).map((control) => [control.name, valueOf(control)]));
}

/** @param {Element} within */
export function clearFaults(within) {
  for (const old of within.querySelectorAll(".fault")) fill(old);
  for (const old of within.querySelectorAll("[aria-invalid]")) old.removeAttribute("aria-invalid");
}

/** Do something for a form, and show any mistake beside its field. @param {HTMLFormElement} form @param {(values: Record<string, any>) => unknown} work @param {string} [usual] The field for a mistake that names none. */
export async function attempt(form, work, usual) {
  clearFaults(form);
  try {
    await work(valuesOf(form));
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    showFault(form, error, usual);
  }
}

/** Set a form's fields, as if by hand. @param {HTMLFormElement} form @param {Record<string, any>} values */
export function setValues(form, values) {
  for (const [name, value] of Object.entries(values)) {
    const control = form.elements[name];
    control.value = value ?? "";
    unfold(control);
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
  }
}

/** @param {Element | null | undefined} control */
function unfold(control) {
  for (let fold = control?.closest?.("details"); fold; fold = fold.parentElement?.closest("details")) fold.open = true;
}

/** Put a mistake beside its field, with a button for each cure that it offers. @param {HTMLFormElement} form @param {Fault} fault @param {string} [usual] */
function showFault(form, fault, usual) {
  const names = [fault.option, usual ?? /`(\w+)`/.exec(fault.message)?.[1]];
  const control = names.map((name) => form.querySelector(`.field:not([hidden]) > [name="${name}"]`)).find(Boolean);
  const place = (control?.parentElement ?? form).querySelector(":scope > .fault");
  if (!place) return;
  const offers = Object.entries(fault.offers).filter(([, values]) => Object.keys(values).every((name) => form.elements[name]));
  const take = (values) => () => {
    fill(place);
    control?.removeAttribute("aria-invalid");
    setValues(form, values);
  };
  const buttons = offers.map(([words, values]) => button(words, take(values)));
  control?.setAttribute("aria-invalid", "true");
  unfold(control);
  fill(place, worded(buttons.length ? fault.cause : fault.message, form), buttons.length > 0 && element("span", { className: "chips" }, ...buttons));
  place.scrollIntoView({ block: "nearest" });
}

/**
 * @param {(Node | false)[]} parts
 * @param {Record<string, (values: any) => unknown>} actions By the words on their buttons. Enter does the first.
 * @param {string} [usual] As for `attempt`.
 */
export function form(parts, actions, usual) {
  const buttons = Object.keys(actions).map((text, n) => element("button", { value: text, className: n ? "plain" : "chief" }, text));
  const made = element("form", { noValidate: true }, ...parts, element("p", { className: "fault", role: "alert" }), row(...buttons));
  made.onsubmit = async (event) => {
    event.preventDefault();
    if (made.ariaBusy) return;
    made.ariaBusy = "true";
    await attempt(made, actions[event.submitter?.textContent ?? buttons[0].value], usual).finally(() => (made.ariaBusy = null));
  };
  return made;
}

/** Buttons of which one is pressed. @param {string} label @param {string[]} names @param {(name: string) => void} onChoose */
export function tabs(label, names, onChoose) {
  const buttons = names.map((name) => element("button", { type: "button", onclick: () => choose(name) }, name));
  /** @param {string} name */
  function choose(name) {
    for (const each of buttons) each.ariaPressed = String(each.textContent === name);
    onChoose(name);
  }
  return { element: element("div", { className: "tabs", role: "group", "aria-label": label }, ...buttons), choose };
}
