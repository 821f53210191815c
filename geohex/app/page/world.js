// A picture of the Earth on which to draw a box. It is in degrees, with y = -latitude.
import { clamp, element, signButton } from "./map/dom.js";

/** @param {string} tag @param {Record<string, string | number>} attributes */
function svg(tag, attributes) {
  const made = /** @type {SVGGraphicsElement} */ (document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/** @param {(box: number[]) => void} onBox Called with west, south, east and north. */
export function worldMap(onBox) {
  const region = svg("path", { class: "region" });
  const chart = svg("svg", { id: "world", role: "img", "aria-label": "The world. Drag to draw a box." });
  chart.append(svg("image", { href: "api/world.jpg", x: -180, y: -90, width: 360, height: 180 }), region);
  let [x, y, width] = [0, 0, 360];
  /** @type {number[] | null} */
  let start = null;

  function look(east, south, across) {
    width = clamp(across, 24, 360);
    [x, y] = [clamp(east, width / 2 - 180, 180 - width / 2), clamp(south, width / 4 - 90, 90 - width / 4)];
    chart.setAttribute("viewBox", `${x - width / 2} ${y - width / 4} ${width} ${width / 2}`);
  }

  /** @param {MouseEvent} event */
  function under({ clientX, clientY }) {
    const point = new DOMPoint(clientX, clientY).matrixTransform(chart.getScreenCTM()?.inverse());
    return [clamp(point.x, -180, 180), clamp(point.y, -90, 90)];
  }

  /** @param {number[][][]} rings Of longitudes and latitudes. */
  function outline(rings, isFramed = false) {
    region.setAttribute("d", rings.map((ring) => `M${ring.map(([lon, lat]) => `${lon} ${-lat}`).join(" ")}Z`).join(""));
    const box = region.getBBox();
    if (isFramed) look(box.x + box.width / 2, box.y + box.height / 2, Math.max(box.width * 2.5, box.height * 5));
  }

  /** @param {number[]} from @param {number[]} to */
  function drawBox(from, to) {
    const [west, east] = [from[0], to[0]].sort((a, b) => a - b);
    const [south, north] = [-from[1], -to[1]].sort((a, b) => a - b);
    outline([[[west, south], [east, south], [east, north], [west, north]]]);
    return [west, south, east, north].map((degrees) => Number(degrees.toFixed(2)));
  }

  chart.onpointerdown = (event) => {
    chart.setPointerCapture(event.pointerId);
    start = under(event);
  };
  chart.onpointermove = (event) => start && drawBox(start, under(event));
  chart.onpointercancel = () => (start = null);
  chart.onpointerup = (event) => {
    const [from, to] = [start, under(event)];
    start = null;
    if (from && Math.hypot(from[0] - to[0], from[1] - to[1]) > width / 150) onBox(drawBox(from, to));
    else look(to[0], to[1], width / 2);
  };
  look(x, y, width);
  const buttons = [signButton("world-in", "+", "Zoom in", () => look(x, y, width / 2)), signButton("world-out", "−", "Zoom out", () => look(x, y, width * 2))];
  return { outline, element: element("div", { className: "world" }, chart, element("nav", { "aria-label": "World" }, ...buttons)) };
}
