// Prints, books and exports, with a preview.
/** @import {Table} from "./table.js" */
import { button, choice, form, hint, number, row, valuesOf, worded } from "./forms.js";
import { element, fill } from "./map/dom.js";
import { ask, runJob } from "./server.js";

const READERS = [["master", "The game master: everything"], ["players", "Players: no secrets"], ["revealed", "Players: only what they have seen"]];
const addressOf = (file) => `api/exports/${encodeURIComponent(file)}`;

function preview({ file, bytes, warnings, picture, page, text }) {
  const shown = picture
    ? element("img", { src: `${addressOf(picture)}?${Date.now()}`, alt: "The preview" })
    : page
      ? element("iframe", { src: addressOf(page), title: "The preview" })
      : element("pre", { tabIndex: 0 }, text);
  const download = element("a", { className: "chief", href: addressOf(file), download: file, autofocus: true }, "Download");
  const about = hint(`${file}, ${Math.ceil(bytes / 1000).toLocaleString("en")} kB. It is also in the folder, under exports. ${worded(warnings.join(" "))}`);
  const dialog = element("dialog", { id: "preview", className: "card", onclose: () => dialog.remove() }, shown);
  dialog.append(row(about, download, button("Close", () => dialog.close())));
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {Table} table */
export function taker(table) {
  const panel = element("div");

  async function open() {
    const kinds = await ask("kinds");
    const style = choice("Style", "style", [...Object.keys(table.reader.data.styles), "Ink"], table.reader.map.look.style);
    const paper = choice("Paper", "paper", [["a4", "A4"], ["letter", "Letter"]]);
    const size = number("Hex width, in mm", "hex_mm", null, { placeholder: "To suit the map" });
    const what = choice("What", "kind", Object.entries(kinds).map(([name, { title }]) => [name, title]));
    const made = form([what, choice("For whom", "reader", READERS), style, paper, size], {
      async Preview(wish) {
        const result = await runJob(kinds[wish.kind].title, `${table.path}/take-away`, wish);
        if (result) preview(result);
      },
    });
    const fit = () => {
      const { to, has_style } = kinds[valuesOf(made).kind];
      [style.hidden, paper.hidden, size.hidden] = [!has_style, to !== "pages", to !== "pages" && to !== "map"];
    };
    what.onchange = fit;
    fit();
    fill(panel, element("h2", {}, "Take away"), hint("See it first, then download it."), made);
  }

  return { element: panel, open: () => table.telling(open()) };
}
