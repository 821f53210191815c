// The screen of an open atlas: the bar, the map, and the panel of whatever is being done.
import { editor } from "./edit.js";
import { button, row, tabs, worded } from "./forms.js";
import { seenButton, tintSeenRooms, wayOut, waysIn } from "./inside.js";
import { lampButton } from "./lamp.js";
import { element, fill, signButton } from "./map/dom.js";
import { opening } from "./opening.js";
import { player } from "./play.js";
import { awaitMaking, routesOf } from "./server.js";
import { sharer } from "./share.js";
import { Table } from "./table.js";
import { taker } from "./take.js";

/** @typedef {{element: HTMLElement, hasFog?: boolean, open: () => unknown, changed?: () => unknown}} Panel */

/** Undo and redo, by their buttons and their usual keys. @param {Table} table */
function historyButtons(table) {
  const step = (redo) =>
    table.telling(
      table.do("undo", { redo }).catch((fault) => {
        if (!fault.message.includes("`skip`")) throw fault;
        const question = `${fault.message.split(" Give `skip`")[0]} Leave this step as it is, so that the next can be reached?`;
        if (confirm(question)) return table.do("undo", { redo, skip: true });
      }),
    );
  const buttons = { undo: signButton("undo", "↶", "Undo", () => step(false)), redo: signButton("redo", "↷", "Redo", () => step(true)) };
  function update() {
    for (const [name, each] of Object.entries(buttons)) {
      const [next] = table.state.history[name];
      Object.assign(each, { disabled: !next, title: next ? `${each.ariaLabel}: ${next}` : `Nothing to ${name}` });
    }
  }
  addEventListener("keydown", (event) => {
    const [key, isTyping] = [event.key.toLowerCase(), document.activeElement?.matches("input, textarea")];
    if (isTyping || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
    event.preventDefault();
    buttons[key === "y" || event.shiftKey ? "redo" : "undo"].click();
  });
  table.listeners.add(update);
  update();
  return Object.values(buttons);
}

/** @param {string} file */
export async function openTable(file) {
  const path = routesOf(file);
  const home = element("a", { href: "./", id: "back" }, "‹ Atlases");
  const opened = await opening(path, home);
  if (!opened) return null;

  const [root, side] = [element("main"), element("aside", { id: "panel" })];
  const table = new Table(path, opened.news, root, keyActions);
  const { reader } = table;
  const [edit, play] = [editor(table), player(table)];
  /** A close-up has no roads of its own to edit or travel. @type {Record<string, Panel | null>} */
  const panels = { Read: null, Edit: edit, ...(!table.state.closeUp && { Play: play }), Share: sharer(table), "Take away": taker(table) };
  /** @type {Panel | null} */
  let current = null;
  const modes = tabs("What to do", Object.keys(panels), (name) => {
    current = panels[name];
    sessionStorage.setItem(`mode ${file}`, name);
    reader.tool = reader.map.onSweep = null;
    table.overlay("tool", null);
    table.showFog(Boolean(current?.hasFog));
    side.hidden = !current;
    side.ariaLabel = name;
    fill(side, current?.element);
    current?.open();
  });

  /** @param {number} hex @param {any} key */
  function keyActions(hex, key) {
    const [where, { parties, revealed, closeUp, plan }] = [table.labelOf(hex), table.state];
    const within = (mode, then) => async () => {
      await reader.choose(-1);
      modes.choose(mode);
      then();
    };
    return row(
      ...(plan ? [seenButton(table, where, key.room)] : waysIn(table, where, key.plans)),
      button("Note", within("Edit", () => edit.openAt("Notes", hex))),
      !closeUp && button("Places", within("Edit", () => edit.openAt("Places", hex))),
      !plan && button(revealed.includes(hex) ? "Hide" : "Reveal", () => table.telling(table.do("mark", { where, [revealed.includes(hex) ? "hide" : "reveal"]: true }))),
      parties.length > 0 && button("Go here", within("Play", () => play.aimAt(hex))),
    );
  }

  const bar = element("header", { id: "bar" }, element("div", { id: "ways-out" }, home, wayOut(table)), modes.element, element("div", {}, ...historyButtons(table), lampButton()));
  fill(document.body, element("div", { id: "screen" }, bar, root, side));
  const mode = sessionStorage.getItem(`mode ${file}`) ?? "Read";
  side.hidden = !panels[mode];
  await reader.start(opened.view);
  table.listeners.add(() => current?.changed?.());
  const notes = table.state.fault ?? sessionStorage.getItem("notes");
  if (notes) reader.tell(worded(notes));
  sessionStorage.removeItem("notes");
  if (table.state.plan) tintSeenRooms(table);
  modes.choose(mode in panels ? mode : "Read");
  table.watch();
  table.telling(awaitMaking());
  return table;
}
