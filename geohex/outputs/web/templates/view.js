// Panning and zooming. While the view moves, the last picture slides over one of the whole map;
// it is painted afresh when the view rests, so moving costs the same for any number of hexes.
const map = byId("map");
const view = { x: 0, y: 0, scale: 1 };
const painted = new Map();
const MOST_SCALE = 420;
const REST_MS = 70;
const pointers = new Map();
let resting;
let dragged = 0;

function wholeView() {
  const [width, height] = [map.clientWidth, map.clientHeight];
  const fit = Math.min((width - 24) / data.size[0], (height - 110) / data.size[1]);
  const scale = clamp(fit, 0.1, MOST_SCALE / 2);
  return { scale, x: (width - data.size[0] * scale) / 2, y: (height + 30 - data.size[1] * scale) / 2 };
}

function slide() {
  for (const [canvas, old] of painted) {
    const zoom = view.scale / old.scale;
    canvas.style.transform = `translate(${view.x - old.x * zoom}px, ${view.y - old.y * zoom}px) scale(${zoom})`;
  }
}

function paintOverview() {
  const scale = Math.min(1600 / Math.max(...data.size), 60);
  const whole = { x: 0, y: 0, scale };
  paintMap(byId("overview"), whole, data.size[0] * scale, data.size[1] * scale, 1, false);
  painted.set(byId("overview"), whole);
}

function paintDetail() {
  clearTimeout(resting);
  paintMap(byId("detail"), view, map.clientWidth, map.clientHeight, Math.min(devicePixelRatio, 2.5), true);
  painted.set(byId("detail"), { ...view });
  slide();
  const inFeet = (data.hexMiles * 140) / view.scale < 1;
  const perPx = (data.hexMiles / view.scale) * (inFeet ? 5280 : 1);
  const power = 10 ** Math.floor(Math.log10(perPx * 140));
  const length = [5, 2, 1].map((n) => n * power).find((n) => n <= perPx * 140);
  byId("scale").style.width = `${length / perPx}px`;
  byId("scale").textContent = `${length.toLocaleString("en")} ${inFeet ? "ft" : length === 1 ? "mile" : "miles"}`;
}

function move(right, down, zoom = 1, x = map.clientWidth / 2, y = map.clientHeight / 2) {
  const scale = clamp(view.scale * zoom, wholeView().scale * 0.7, MOST_SCALE);
  const change = scale / view.scale;
  view.x = clamp(x + (view.x - x) * change + right, 60 - data.size[0] * scale, map.clientWidth - 60);
  view.y = clamp(y + (view.y - y) * change + down, 60 - data.size[1] * scale, map.clientHeight - 60);
  view.scale = scale;
  slide();
  clearTimeout(resting);
  resting = setTimeout(paintDetail, REST_MS * (pointers.size ? 3 : 1));
}

function hexAt(px, py) {
  const [x, y] = [(px - view.x) / view.scale, (py - view.y) / view.scale];
  const probe = document.createElement("canvas").getContext("2d");
  return data.hexes.centres.findIndex(
    ([east, south], row) => Math.hypot(east - x, south - y) < 2 && probe.isPointInPath(hexPath(row), x, y),
  );
}

map.onpointerdown = (event) => {
  if (event.button) return;
  map.setPointerCapture(event.pointerId);
  dragged = pointers.size ? Infinity : 0;
  pointers.set(event.pointerId, [event.clientX, event.clientY]);
};
map.onpointermove = ({ pointerId, clientX: x, clientY: y }) => {
  if (!pointers.has(pointerId)) return;
  const [oldX, oldY] = pointers.get(pointerId);
  const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
  pointers.set(pointerId, [x, y]);
  dragged += Math.hypot(x - oldX, y - oldY);
  if (!other) return move(x - oldX, y - oldY);
  const apart = (fromX, fromY) => Math.max(Math.hypot(fromX - other[0], fromY - other[1]), 1);
  move((x - oldX) / 2, (y - oldY) / 2, apart(x, y) / apart(oldX, oldY), (oldX + other[0]) / 2, (oldY + other[1]) / 2);
};
map.onpointerup = map.onpointercancel = (event) => pointers.delete(event.pointerId);
map.onclick = (event) => {
  if (dragged < 8) choose(hexAt(event.clientX, event.clientY));
};
map.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1);
    move(0, 0, Math.exp(-clamp(pixels, -300, 300) / 400), event.clientX, event.clientY);
  },
  { passive: false },
);
map.onkeydown = ({ key }) => {
  const step = {
    ArrowLeft: [80, 0], ArrowRight: [-80, 0], ArrowUp: [0, 80], ArrowDown: [0, -80],
    "+": [0, 0, 1.5], "=": [0, 0, 1.5], "-": [0, 0, 1 / 1.5],
  }[key];
  if (step) move(...step);
  if (key === "Enter") choose(hexAt(map.clientWidth / 2, map.clientHeight / 2));
};
byId("in").onclick = () => move(0, 0, 1.6);
byId("out").onclick = () => move(0, 0, 1 / 1.6);
byId("whole").onclick = () => {
  Object.assign(view, wholeView());
  paintDetail();
};
addEventListener("resize", () => move(0, 0));

