// The key, the search box and the layers. Every text goes in as text, never as markup.
const rowOf = new Map(data.hexes.labels.map((label, row) => [label, row]));
let book;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function withLinks(sentence) {
  return sentence
    .split(/(?<=\bhex )([-\w.]*\w)/)
    .map((part, index) => (index % 2 && rowOf.has(part) ? element("a", { href: `#${part}` }, part) : part));
}

function showKey(row) {
  book ??= JSON.parse(byId("book").textContent);
  const [title, ...sections] = book.keys[row];
  const label = data.hexes.labels[row];
  Object.assign(byId("link"), { href: `#${label}`, textContent: `Hex ${label}` });
  byId("key-title").textContent = book.sentences[title];
  byId("key-text").replaceChildren(
    ...sections.flatMap(([heading, ...lines]) => [
      element("dt", {}, book.sentences[heading]),
      ...lines.map((line) => element("dd", {}, ...withLinks(book.sentences[line]))),
    ]),
  );
  byId("key").scrollTop = 0;
}

// Opens a hex's key, or with -1 closes it. The map moves if asked to, or if the key hides the hex.
function choose(row, centred = false) {
  chosen = row;
  byId("key").hidden = row < 0;
  byId("found").replaceChildren();
  history.replaceState(null, "", row < 0 ? location.href.split("#")[0] : `#${data.hexes.labels[row]}`);
  if (row >= 0) {
    showKey(row);
    const [x, y] = data.hexes.centres[row];
    const key = byId("key").getBoundingClientRect();
    const [px, py] = [view.x + x * view.scale, view.y + y * view.scale];
    if (centred) view.scale = Math.max(view.scale, 84);
    if (centred || (px < key.right && py > key.top && py < key.bottom)) {
      const isSheet = key.left === 0;
      view.x = (map.clientWidth + (isSheet ? 0 : key.right)) / 2 - x * view.scale;
      view.y = (isSheet ? key.top + 60 : map.clientHeight) / 2 - y * view.scale;
    }
  }
  paintDetail();
}

const followLink = () => choose(rowOf.get(location.hash.slice(1)) ?? -1, true);
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
const index = [
  ...data.places.map(([name, kind, row]) => ({ name, row, about: `${kind}, ${data.hexes.labels[row]}` })),
  ...data.hexes.labels.map((name, row) => ({ name, row, about: "hex" })),
].map((item) => ({ ...item, folded: fold(item.name) }));

function search() {
  const wanted = fold(byId("search").value);
  const closeness = ({ folded }) => (folded === wanted) + folded.startsWith(wanted);
  const found = wanted ? index.filter(({ folded }) => folded.includes(wanted)) : [];
  const buttons = found
    .sort((a, b) => closeness(b) - closeness(a))
    .slice(0, 8)
    .map(({ name, row, about }) =>
      element("button", { onclick: () => choose(row, true) }, element("bdi", {}, name), element("small", {}, about)),
    );
  byId("found").replaceChildren(...(wanted && !buttons.length ? ["Not on this map."] : buttons));
  return buttons;
}

function sample({ paints }) {
  const canvas = element("canvas", { width: 60, height: 60 });
  const pen = canvas.getContext("2d");
  const isArea = paints[0].kind === "fill";
  const path = new Path2D(isArea ? "M4 30 17 8H43L56 30 43 52H17Z" : "M4 34Q17 18 30 30T56 26");
  for (const paint of paints) {
    if (paint.kind === "fill") {
      pen.fillStyle = paint.colour;
      pen.fill(path);
    } else if (paint.kind === "pen") {
      stroke(pen, path, paint, 2 * PX_PER_MM, 1);
    } else {
      const size = paint.size_mm ? Math.min(paint.size_mm * 10, 56) : 76;
      pen.drawImage(sprite(paint.glyph, size), 30 - size / 2, 30 - size / 2, size, size);
    }
  }
  return canvas;
}

function showLegend() {
  const groups = [{ title: style, entries: data.styles[style].hexes }, ...Object.values(data.layers)];
  byId("legend").replaceChildren(
    ...groups.reverse().flatMap(({ title, entries }) => {
      const lines = entries.filter(({ label }) => label).map((entry) => element("div", {}, sample(entry), entry.label));
      return lines.length ? [element("h3", {}, title), ...lines] : [];
    }),
  );
}

function repaint() {
  paintOverview();
  paintDetail();
}

const parts = [
  ...Object.entries(data.layers).map(([name, { title }]) => [name, title]).reverse(),
  ...Object.entries({ names: "Names", numbers: "Hex numbers", grid: "Grid", emblems: "Symbols", relief: "Relief" }),
];
for (const [name, title] of parts) {
  const onchange = ({ target }) => {
    hiddenParts[target.checked ? "delete" : "add"](name);
    repaint();
  };
  byId("switches").append(element("label", {}, element("input", { type: "checkbox", checked: true, onchange }), title));
}
byId("style").append(...Object.keys(data.styles).map((name) => new Option(name, name, false, name === style)));
byId("style").onchange = ({ target }) => {
  style = target.value;
  showLegend();
  repaint();
};
byId("show-layers").onclick = ({ target }) => {
  target.setAttribute("aria-expanded", byId("layers").hidden);
  byId("layers").hidden = !byId("layers").hidden;
};
byId("search").oninput = search;
byId("find").onsubmit = (event) => {
  event.preventDefault();
  search()[0]?.click();
  byId("search").blur();
};
byId("close").onclick = () => choose(-1);
addEventListener("keydown", ({ key }) => key === "Escape" && choose(-1));
addEventListener("hashchange", followLink);

function start() {
  Object.assign(view, wholeView());
  showLegend();
  paintOverview();
  followLink();
  document.body.dataset.ready = "";
}
picturesLoaded.then(start);

