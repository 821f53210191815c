// Playing a journey, a day at a time.
/** @import {Table} from "./table.js" */
import { button, choice, form, hint, plain, row } from "./forms.js";
import { logOf } from "./log.js";
import { element, fill } from "./map/dom.js";
import { changeParty, newParty, stateOf } from "./party.js";

const FORECAST_DAYS = 6;
const PACES = [["1", "Slow"], ["2", "Steady"], ["3", "Forced"]];

/** @param {any} way @param {string} title @param {boolean} checked */
function wayCard({ prefer, days, miles, cost_told, risk, legs }, title, checked) {
  const round = (amount) => Math.round(amount).toLocaleString("en");
  const by = [...new Set(legs.map((leg) => leg.hired ?? leg.by))].join(", ");
  return element(
    "label",
    { className: "way" },
    element("input", { type: "radio", name: "prefer", value: prefer, checked }),
    element("strong", {}, title),
    element("span", {}, `${days.toFixed(1)} days · ${round(miles)} miles · ${cost_told} · risk ${risk.toFixed(1)}`),
    element("small", {}, `By ${by}`),
  );
}

/** @param {Table} table */
export function player(table) {
  const panel = element("div");
  const { reader } = table;
  /** @type {{label: string, ways: any[]} | null} */
  let goal = null;
  let [chosen, isAdding] = ["", false];
  const current = () => table.state.parties.find(({ name }) => name === chosen) ?? table.state.parties[0];

  async function go(options) {
    await table.do("go", { party: current().name, ...options });
    goal = null;
    show();
    reader.keepInSight(reader.map.picture.rowOf.get(current().label) ?? 0);
  }

  /** @param {number} hex */
  function aimAt(hex) {
    if (hex < 0) return;
    const label = table.labelOf(hex);
    table.telling(
      table.ask("ways", { party: current().name, goal: label }).then((ways) => {
        if (!ways.length) return reader.tell("They are there already.");
        goal = { label, ways };
        show();
      }),
    );
  }

  /** @param {{label: string, ways: any[]}} aim */
  function comparing({ label, ways }) {
    const alike = (way) => ways.filter((other) => JSON.stringify(other.legs) === JSON.stringify(way.legs));
    const distinct = ways.filter((way) => alike(way)[0] === way);
    const cards = distinct.map((way, n) => wayCard(way, plain(alike(way).map(({ prefer }) => prefer).join(", ")), !n));
    const means = choice("Travel", "by", table.state.means.map((by) => [by, by === "any" ? "By the way chosen above" : `Only by ${by}`]));
    const made = form([...cards, means], {
      "Set out": ({ by, prefer }) => go({ start: label, by, prefer: by === "any" ? prefer : null }),
      Cancel() {
        goal = null;
        show();
      },
    });
    made.onchange = () => reader.map.paintOverlays();
    table.overlay("tool", (sheet) => {
      const { chosen: colour, ink } = sheet.picture.data.theme;
      const pathOf = ({ line }) => new Path2D(`M${line}`);
      const prefer = new FormData(made).get("prefer");
      for (const way of distinct) sheet.highlight(pathOf(way), ink, 0.4);
      for (const way of distinct.filter((each) => each.prefer === prefer)) sheet.highlight(pathOf(way), colour, 1);
    });
    reader.tool = aimAt;
    return [element("h3", {}, `The ways to hex ${label}`), made];
  }

  /** @param {any} party */
  function orders(party) {
    const days = { "Rest a day": () => go({ pace: 0 }), "Search the hex": () => go({ search: true }) };
    const aim = () => {
      reader.tool = aimAt;
      reader.tell("Click their goal on the map.");
    };
    if (!party.goal) {
      reader.tool = aimAt;
      return [element("p", { className: "picked" }, "Click their goal on the map."), form([], days)];
    }
    const onward = { "Next day": ({ pace }) => go({ pace: Number(pace) }), ...days, "Another goal": aim };
    return [form([choice("Pace", "pace", PACES, String(party.options.pace))], onward)];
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

  function parties() {
    const pick = (name, adds) => () => {
      [chosen, isAdding, goal] = [name, adds, null];
      show();
    };
    const others = table.state.parties.filter((party) => isAdding || party !== current());
    return row(...others.map(({ name }) => button(name, pick(name, false))), !isAdding && button("Another party", pick(chosen, true)));
  }

  function show() {
    const [party, focused] = [current(), panel.contains(document.activeElement) && document.activeElement?.textContent];
    reader.tool = null;
    table.overlay("tool", null);
    if (!party || isAdding) {
      const placed = () => {
        [chosen, isAdding] = ["", false];
        show();
      };
      return fill(panel, ...newParty(table, placed), party && parties());
    }
    fill(
      panel,
      ...stateOf(party),
      ...(goal ? comparing(goal) : orders(party)),
      forecast(party),
      changeParty(table, party),
      party.days.length ? logOf(party.days, reader.map.picture.rowOf) : hint("Each day will be told here."),
      parties(),
    );
    const buttons = focused ? [...panel.querySelectorAll("button")] : [];
    (buttons.find(({ textContent }) => textContent === focused) ?? buttons[0])?.focus({ preventScroll: true });
  }

  return { element: panel, hasFog: true, open: show, changed: show, aimAt };
}
