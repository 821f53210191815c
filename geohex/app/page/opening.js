// What is shown while an atlas is being opened. A large one has a rough map meanwhile, which can be moved.
import { worded } from "./forms.js";
import { element, fill } from "./map/dom.js";
import { Picture } from "./map/picture.js";
import { MapView } from "./map/view.js";
import { ask, Fault } from "./server.js";

/** @param {import("./map/types.js").MapData} data @param {HTMLElement} home */
async function showSketch(data, home) {
  const map = new MapView(new Picture(data));
  await map.picture.loaded();
  const notice = element("div", { id: "notice", className: "card", role: "status" }, "Drawing the details…");
  const root = element("main", { className: "reader" }, map.element, map.scaleBar, notice);
  fill(document.body, element("div", { id: "screen" }, element("header", { id: "bar" }, element("div", { id: "ways-out" }, home)), root));
  map.look.style = data.style;
  map.showWhole();
  map.paintOverview();
  document.body.dataset.sketched = "";
  return map;
}

/** Return an atlas's first `news`, and the `view` if its rough map was moved. Return null if it cannot be opened. @param {string} path @param {HTMLElement} home */
export async function opening(path, home) {
  const waiting = element("div", { id: "waiting" }, element("h2", {}, "Unrolling the map…"), element("progress"));
  fill(document.body, waiting);
  try {
    const data = await ask(`${path}/sketch`);
    const [news, sketch] = await Promise.all([ask(`${path}/news`), data && showSketch(data, home)]);
    const isMoved = sketch && ["x", "y", "scale"].some((name) => Math.abs(sketch.view[name] - sketch.whole[name]) > 0.5);
    return { news, view: isMoved && sketch.view };
  } catch (fault) {
    if (!(fault instanceof Fault)) throw fault;
    fill(waiting, element("p", { className: "fault" }, worded(fault.message)), home);
    fill(document.body, waiting);
    return null;
  }
}
