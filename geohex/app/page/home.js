// The front page: the list of atlases, and the making of one.
import { button, worded } from "./forms.js";
import { lampButton } from "./lamp.js";
import { maker } from "./make.js";
import { element, fill } from "./map/dom.js";
import { ask, awaitMaking, Fault } from "./server.js";
import { shelf } from "./shelf.js";

export async function showHome() {
  const [list, { options, mostBytes }] = await Promise.all([ask("atlases"), ask("options")]);
  const notice = element("p", { id: "told", role: "status" });
  /** @param {Promise<unknown>} work Any mistake in it is told. */
  const telling = (work) =>
    work.catch((fault) => {
      if (!(fault instanceof Fault)) throw fault;
      fill(notice, element("span", { className: "short" }, worded(fault.message)));
    });
  const atlases = list.atlases.filter(({ kind }) => kind === "Atlas").map(({ file, title }) => [file, `${title} (${file})`]);
  const making = element("section", { id: "make", tabIndex: -1 }, element("h2", {}, "Make an atlas"), maker(options, atlases, mostBytes));
  const { cards, bringIn } = shelf(list, mostBytes, notice, telling);
  const make = button("Make an atlas", () => (making.scrollIntoView(), making.focus({ preventScroll: true })), { className: "chief" });
  const header = element("header", {}, element("h1", {}, "⬡ geohex"), element("p", {}, "Hex atlases, ready to play"), bringIn, make, lampButton(), notice);
  document.body.append(element("main", { id: "home" }, header, cards, making));
  telling(awaitMaking());
}
