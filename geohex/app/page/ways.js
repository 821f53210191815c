// Choosing a way to a goal, and showing the one that was chosen.
/** @import {Table} from "./table.js" */
import { attempt, choice, form, hint, plain, row } from "./forms.js";
import { element, fill } from "./map/dom.js";
import { Fault } from "./server.js";

export const PACES = [["1", "Slow"], ["2", "Steady"], ["3", "Forced"]];
const round = (amount) => Math.round(amount).toLocaleString("en");
const going = (by) => (by === "foot" ? "on foot" : `by ${by}`);

/** Draw ways on the map, the chosen over the others. @param {Table} table @param {any[]} ways @param {() => any} chosen */
function drawWays(table, ways, chosen) {
  table.overlay("tool", (sheet) => {
    const { theme } = sheet.picture.data;
    const draw = ({ line }, colour, width_mm) => sheet.highlight(new Path2D(`M${line}`), colour, width_mm);
    for (const way of ways) draw(way, theme.ink, 0.4);
    if (chosen()) draw(chosen(), theme.chosen, 0.7);
  });
}

/** @param {any} way @param {string} title @param {boolean} checked */
function wayCard({ prefer, days, miles, cost_told, risk, legs, is_begun }, title, checked) {
  return element(
    "label",
    { className: "way" },
    element("input", { type: "radio", name: "prefer", value: prefer, checked }),
    element("strong", {}, is_begun ? "As they are going" : plain(title)),
    element("span", {}, `${days.toFixed(1)} days · ${round(miles)} miles · ${cost_told} · risk ${risk.toFixed(1)}`),
    element("small", {}, plain(legs.map((leg) => `${going(leg.hired ? `hired ${leg.hired}` : leg.by)} to ${leg.to_name}`).join(", "))),
  );
}

/**
 * Return the form that offers the ways to a hex. Only a way that it shows can be set out on.
 * @param {Table} table
 * @param {any} party
 * @param {string} goal
 * @param {(options: object) => unknown} go
 * @param {() => unknown} cancel
 */
export function comparing(table, { name, options, is_at_sea }, goal, go, cancel) {
  const cards = element("div");
  /** @type {{ways: any[], pace: number, fault?: Fault}} */
  let shown = { ways: [], pace: options.pace };
  const chosen = () => shown.ways.find(({ prefer }) => prefer === new FormData(made).get("prefer"));
  const means = (is_at_sea ? [options.by] : table.state.means).map((by) => [by, is_at_sea ? "Stay aboard" : by === "any" ? "Walk, or hire" : `Only ${going(by)}`]);
  const how = row(choice("Travel", "by", means, options.by === "foot" && !is_at_sea ? "any" : options.by), choice("Pace", "pace", PACES, String(options.pace)));
  const made = form([how, cards], {
    "Set out"() {
      const way = chosen();
      if (!way) throw shown.fault ?? new Fault("No way is shown yet.");
      return go({ start: goal, by: way.by, pace: shown.pace, prefer: way.by === "any" ? way.prefer : null });
    },
    Cancel: cancel,
  }, "by");

  /** @param {Record<string, any>} values */
  async function offer({ by, pace }) {
    const asked = (shown = { ways: [], pace: Number(pace) });
    fill(cards, hint("Finding the ways…"));
    drawWays(table, [], chosen);
    const ways = await table.ask("ways", { party: name, goal, by, pace }).catch((fault) => (shown.fault = asked === shown ? fault : shown.fault));
    if (asked !== shown || !made.isConnected) return;
    if (!shown.fault && !ways.length) shown.fault = new Fault("They are in that hex already.");
    fill(cards);
    if (shown.fault && is_at_sea) shown.fault = new Fault(shown.fault.cause); // Its cures are other means.
    if (shown.fault) throw shown.fault;
    const alike = (way) => ways.filter((other) => JSON.stringify(other.legs) === JSON.stringify(way.legs));
    const title = (way) => (by === "any" ? alike(way).map(({ prefer }) => prefer).join(", ") : going(by));
    shown.ways = ways.filter((way) => alike(way)[0] === way);
    fill(cards, ...ways[0].notes.map((note) => element("p", { className: "short" }, note)), ...shown.ways.map((way, n) => wayCard(way, title(way), !n)));
    drawWays(table, shown.ways, chosen);
  }
  made.className = "long";
  cards.onchange = () => table.reader.map.paintOverlays();
  how.onchange = () => attempt(made, offer, "by");
  attempt(made, offer, "by");
  return [element("h3", {}, `The ways to hex ${goal}`), made];
}

/** Tell of the way that a party is on, and draw what is left of it. @param {Table} table @param {any} party */
export function bound(table, { name, goal, miles_left, options: { by, prefer, pace } }) {
  const how = `${by === "any" ? `By the ${prefer} way` : plain(going(by))}, at a ${PACES[pace - 1][1].toLowerCase()} pace.`;
  const left = element("span", {}, miles_left !== null && `${round(miles_left)} miles to go.`);
  const made = element("p", { id: "bound", className: "picked" }, element("strong", {}, `Bound for ${goal}`), element("span", {}, how), left);
  const asking = table.ask("ahead", { party: name }).then((way) => {
    if (!made.isConnected) return;
    fill(left, `${round(way.miles)} miles to go: about ${way.days.toFixed(1)} days, with no delays.`);
    drawWays(table, [], () => way);
  });
  table.telling(asking);
  return made;
}
