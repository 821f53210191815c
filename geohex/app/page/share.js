// The players' link.
/** @import {Table} from "./table.js" */
import { form, hint } from "./forms.js";
import { element, fill } from "./map/dom.js";
import { ask } from "./server.js";

const SHOWN = {
  hexes: "the hexes that are not veiled here, and follow the game",
  town: "the whole of this plan, once it is marked as seen in any of its keys",
  dungeon: "the rooms that are tinted here: those that are marked as seen",
};

/** @param {Table} table */
export function sharer(table) {
  const panel = element("div");
  const set = (on) => async () => show(await ask(`${table.path}/share`, { on }));

  function show({ allowed, link, qr }) {
    const about = hint(`Their phones show ${SHOWN[table.state.plan ?? "hexes"]}. No secret is sent to them.`);
    const command = element("code", {}, "geohex app --share");
    const parts = link
      ? [
          element("img", { id: "qr", src: qr, alt: "A QR code of the players' link" }),
          element("a", { id: "players-link", href: link, target: "_blank", rel: "noreferrer" }, link),
          hint("They must be on the same network as this computer. A new link shuts out the old one."),
          form([], { "New link": set(true), "Stop sharing": set(false) }),
        ]
      : [allowed ? form([], { "Make the players' link": set(true) }) : element("p", {}, "Only this computer can reach geohex now. To share, stop it and start it as ", command)];
    fill(panel, element("h2", {}, "The players' map"), about, ...parts);
  }

  return {
    element: panel,
    hasFog: !table.state.plan,
    open: () => table.telling(ask(`${table.path}/share`).then(show)),
  };
}
