// The list of atlases.
import { lampButton } from "./lamp.js";
import { maker } from "./make.js";
import { element } from "./map/dom.js";
import { ask } from "./server.js";

/** Keep a small picture of an atlas for the list, in the browser. @param {string} file @param {HTMLCanvasElement} whole */
export function keepThumbnail(file, whole) {
  const small = element("canvas", { width: 420, height: 260 });
  const scale = Math.max(small.width / whole.width, small.height / whole.height);
  const [width, height] = [whole.width * scale, whole.height * scale];
  small.getContext("2d")?.drawImage(whole, (small.width - width) / 2, (small.height - height) / 2, width, height);
  try {
    localStorage.setItem(`picture ${file}`, small.toDataURL("image/jpeg", 0.75));
  } catch {
    // The browser's store is full, and the list can do without.
  }
}

function card({ file, title, hex, closeUp }) {
  const src = localStorage.getItem(`picture ${file}`);
  return element(
    "a",
    { className: "card atlas", href: `?atlas=${encodeURIComponent(file)}` },
    src ? element("img", { src, alt: "" }) : element("span", { className: "blank", "aria-hidden": true }, "⬡"),
    element("strong", { dir: "auto" }, title),
    element("small", {}, `${closeUp ? "Close-up" : "Atlas"}, in hexes of ${hex}`, element("br"), file),
  );
}

export async function showHome() {
  const { folder, atlases, uploads } = await ask("atlases");
  const where = element("p", { className: "hint" }, atlases.length ? "In " : "None yet. They will be kept in ", element("bdi", {}, folder));
  const parts = [
    element("header", {}, element("h1", {}, "⬡ geohex"), element("p", {}, "Hex atlases, ready to play"), lampButton()),
    element("section", {}, element("h2", {}, "Your atlases"), where, element("div", { id: "atlases" }, ...atlases.map(card))),
    element("section", {}, element("h2", {}, "Make an atlas"), maker(uploads)),
  ];
  document.body.append(element("main", { id: "home" }, ...parts));
}
