// Prints, books and exports, with a preview.
/** @import {Table} from "./table.js" */
import { button, choice, form, hint, number, row, worded } from "./forms.js";
import { element, fill } from "./map/dom.js";
import { ask, runJob } from "./server.js";

const READERS = [["master", "The game master: everything"], ["players", "Players: no secrets"], ["revealed", "Players: only what they have seen"]];
const addressOf = (file) => `api/exports/${encodeURIComponent(file)}`;

function preview({ file, bytes, hasSecrets, notes, steps, pictures, page, text }) {
  const images = pictures?.map((name, n) => element("img", { src: `${addressOf(name)}?${Date.now()}`, alt: `Page ${n + 1} of the preview` }));
  const shown = images
    ? element("div", { className: "pages", tabIndex: 0 }, ...images)
    : page
      ? element("iframe", { src: addressOf(page), title: "The preview" })
      : element("pre", { tabIndex: 0 }, text);
  const download = element("a", { className: "chief", href: addressOf(file), download: file, autofocus: true }, "Download");
  const whose = element("strong", { className: hasSecrets ? "short" : "" }, hasSecrets ? "Holds secrets: keep it from the players. " : "For the players. ");
  const about = element("p", { className: "hint" }, whose, `${file}, ${Math.ceil(bytes / 1000).toLocaleString("en")} kB. It is also in the folder, under exports. ${worded(notes.join(" "))}`);
  const dialog = element("dialog", { id: "preview", className: "card", onclose: () => dialog.remove() }, shown);
  dialog.append(element("div", {}, steps && element("p", { id: "steps" }, steps), row(about, download, button("Close", () => dialog.close()))));
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {Table} table */
export function taker(table) {
  const panel = element("div");
  /** What was last chosen. For whom is kept from one visit to the next, too. @type {Record<string, any>} */
  let last = { reader: localStorage.getItem("for whom") };

  async function open() {
    const [{ kinds, levels }, { plan, revealed }] = [await ask(`${table.path}/kinds`), table.state];
    const readers = READERS.filter(([name]) => name !== "revealed" || (revealed.length && !plan));
    const whom = last.reader && !readers.some(([name]) => name === last.reader) ? "players" : last.reader;
    const styles = [...(plan ? ["Terrain"] : Object.keys(table.reader.data.styles)), "Ink"];
    const style = choice("Style", "style", styles, [last.style, table.reader.map.look.style].find((name) => styles.includes(name)));
    const paper = choice("Paper", "paper", [["a4", "A4"], ["letter", "Letter"]], last.paper);
    const size = number("Hex width, in mm", "hex_mm", last.hex_mm, { placeholder: "To suit the map" });
    const level = choice("Level", "level", [["", "All that it can hold"], ...levels.map((n) => [String(n), `Level ${n}`])], last.level);
    const what = choice("What", "kind", Object.entries(kinds).map(([name, { title }]) => [name, title]), last.kind in kinds ? last.kind : null);
    const warning = element("p", { className: "picked short" }, "This copy holds secrets. Its name will say so.");
    const made = form([what, choice("For whom", "reader", readers, whom), warning, style, paper, size, level], {
      async Preview(wish) {
        const result = await runJob(kinds[wish.kind].title, `${table.path}/take-away`, wish);
        if (result) preview(result);
      },
    });
    const fit = () => {
      last = Object.fromEntries(new FormData(made));
      const { to, has_style } = kinds[last.kind];
      style.hidden = !has_style;
      paper.hidden = to !== "pages";
      size.hidden = Boolean(plan) || (to !== "pages" && to !== "map");
      level.hidden = !has_style || levels.length < 2;
      warning.hidden = last.reader !== "master";
    };
    made.onchange = () => {
      fit();
      localStorage.setItem("for whom", last.reader);
    };
    fit();
    fill(panel, element("h2", {}, "Take away"), hint("See it first, then download it."), made);
  }

  return { element: panel, open: () => table.telling(open()) };
}
