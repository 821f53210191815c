// The days that have been played, for the game master and the players alike.
import { element } from "./map/dom.js";
import { withLinks } from "./map/key.js";

/** Return the days, the latest first. @param {{day: number, date: string, lines: string[]}[]} days @param {Map<string, number>} rowOf */
export function logOf(days, rowOf) {
  const entries = days.map(({ day, date, lines }) => {
    const told = lines.map((line) => element("p", { className: line.startsWith(" ") ? "aside" : "" }, ...withLinks(line.trim(), rowOf)));
    return element("article", {}, element("h3", {}, `Day ${day} · ${date}`), ...told);
  });
  return element("div", { id: "log" }, ...entries.reverse());
}
