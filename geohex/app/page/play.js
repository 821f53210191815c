// The panel of play: one party, with its journey, its market and its news.
/** @import {Table} from "./table.js" */
import { button, choice, form, hint, number, tabs, worded } from "./forms.js";
import { logOf } from "./log.js";
import { element, fill } from "./map/dom.js";
import { market } from "./market.js";
import { news } from "./news.js";
import { changeParty, newParty, stateOf } from "./party.js";
import { Fault } from "./server.js";
import { bound, comparing, PACES } from "./ways.js";

const FORECAST_DAYS = 6;

/** @param {Table} table */
export function player(table) {
  const panel = element("div");
  const { reader } = table;
  let [goal, tab, isAdding] = ["", "Journey", false];

  async function go(options) {
    const aimed = goal;
    goal = "";
    await table.do("go", { party: table.party.name, ...options }).catch((fault) => {
      goal = aimed;
      throw fault;
    });
    reader.keepInSight(reader.map.picture.rowOf.get(table.party.label) ?? 0);
  }

  /** @param {number} hex With -1, they are given no new goal. */
  function aimAt(hex) {
    [goal, tab, isAdding] = [table.labelOf(hex) ?? "", "Journey", false];
    show();
  }

  /** @param {any} party */
  function journey(party) {
    if (goal || !party.goal) reader.tool = aimAt;
    if (goal) return comparing(table, party, goal, go, () => aimAt(-1));
    const days = { "Rest a day": () => go({ pace: 0 }), "Search the hex": () => go({ search: true }) };
    const aim = () => {
      reader.tool = aimAt;
      reader.tell("Click their goal on the map.");
    };
    const onward = { "Next day": ({ pace }) => go({ pace: Number(pace) }), ...days, "Another goal": aim };
    const orders = party.goal
      ? [bound(table, party), form([choice("Pace", "pace", PACES, String(party.options.pace))], onward)]
      : [element("p", { className: "picked" }, "Click their goal on the map."), form([], days)];
    const waiting = form([number("Days to wait", "days", 7)], { Wait: (values) => table.do("wait", { party: party.name, ...values }) }, "days");
    const stay = element("details", { id: "waiting-form" }, element("summary", {}, "Let time pass"), waiting);
    return [...orders, stay, forecast(party), party.days.length ? logOf(party.days, reader.map.picture.rowOf) : hint("Each day will be told here.")];
  }

  /** @param {any} party */
  function forecast({ label, date }) {
    const list = element("div");
    const ontoggle = async () => {
      const days = await table.ask("weather", { where: label, date, days: FORECAST_DAYS });
      fill(list, ...days.slice(1).map((day) => element("p", {}, element("small", {}, `${day.date} `), day.text)));
    };
    return element("details", { ontoggle: () => table.telling(ontoggle()) }, element("summary", {}, "The weather to come"), list);
  }

  /** What each tab holds. @type {Record<string, (party: any) => Node[] | Promise<Node[]>>} */
  const doings = { Journey: journey, Market: (party) => market(table, party), News: (party) => news(table, party), Party: (party) => [changeParty(table, party)] };

  function parties() {
    const pick = (name) => () => {
      [isAdding, goal] = [!name, ""];
      if (name) table.chooseParty(name);
      show();
    };
    const names = table.state.parties.map(({ name }) => name).sort();
    const chips = names.map((name) => button(name, pick(name), { ariaPressed: String(!isAdding && name === table.party.name) }));
    return element("div", { id: "parties", className: "chips" }, ...(isAdding || chips.length > 1 ? chips : []), !isAdding && button("Another party", pick("")));
  }

  /** Fill a tab. One that asks the server is filled when it answers. @param {HTMLElement} body */
  function showTab(body) {
    reader.tool = null;
    table.overlay("tool", null);
    const [parts, place] = [doings[tab](table.party), element("div")];
    fill(body, place);
    if (Array.isArray(parts)) return fill(place, ...parts);
    const refused = (error) => (error instanceof Fault ? [hint(worded(error.message))] : Promise.reject(error));
    parts.catch(refused).then((nodes) => fill(place, ...nodes));
  }

  function show() {
    const focused = panel.contains(document.activeElement) && document.activeElement?.textContent;
    if (!table.party || isAdding) {
      table.overlay("tool", null);
      return fill(panel, table.party && parties(), ...newParty(table, () => aimAt(-1)));
    }
    const body = element("div");
    const choosing = tabs("What the party does", Object.keys(doings), (name) => {
      tab = name;
      showTab(body);
    });
    fill(panel, parties(), ...stateOf(table.party), element("div", { id: "doings" }, choosing.element), body);
    choosing.choose(tab);
    const buttons = focused ? [...panel.querySelectorAll("button")] : [];
    (buttons.find(({ textContent }) => textContent === focused) ?? (focused ? body.querySelector("button") : null))?.focus({ preventScroll: true });
  }

  return { element: panel, hasFog: true, open: show, changed: show, aimAt };
}
