// The three ways to make an atlas.
import { attempt, button, choice, field, form, hint, number, row, tabs, tick, worded } from "./forms.js";
import { element, fill } from "./map/dom.js";
import { ask, Fault, runJob, visit } from "./server.js";
import { worldMap } from "./world.js";

const TYPING_MS = 300;
const MANY_HEXES = 5000;

const build = async (order) => visit(await runJob("Making the atlas", "build", order));
const hexWidth = () => number("Hex width, in miles", "hex_miles", 20);
const year = () => field("Year", "year", { placeholder: "1300, or 400 BC", hint: "Empty for no year in particular." });
const title = () => field("Title", "title", { placeholder: "Named for you if empty" });

/** @param {Node} left @param {Node} right */
const beside = (left, right) => element("div", { className: "card maker" }, left, right);

function fromEarth() {
  const [count, suggestions] = [element("p", { id: "count", role: "status" }), element("div", { className: "chips" })];
  const parts = [
    field("Region", "place", { placeholder: "Alps, Egypt, Kyushu…" }),
    suggestions,
    field("Or a box (west, south, east, north)", "bbox", { placeholder: "Drag on the map" }),
    row(year(), hexWidth()),
    title(),
    count,
  ];
  const order = (values) => {
    if (!values.place && !values.bbox) throw new Fault("Name a region, or draw a box on the map.", "place");
    return build(values);
  };
  const made = form(parts, { "Make the atlas": order }, "place");
  const inputs = Object.fromEntries([...made.querySelectorAll("input")].map((input) => [input.name, input]));
  const world = worldMap((box) => set("bbox", box.join(", ")));
  let [due, asked] = [0, 0];

  async function foretell(values) {
    const mine = ++asked;
    const names = values.place ? await ask(`regions?text=${encodeURIComponent(values.place)}`) : [];
    const others = names.filter((name) => name.toLowerCase() !== values.place.toLowerCase());
    const told = await ((values.place || values.bbox) && ask("foretell", values).catch((fault) => fault));
    if (mine !== asked) return;
    fill(suggestions, ...others.map((name) => button(name, () => set("place", name))));
    fill(count);
    // Half a name is no mistake.
    if (!told || (told instanceof Fault && !told.option && others.length && others.length === names.length)) return;
    if (told instanceof Error) throw told;
    world.outline(told.rings, Boolean(values.place));
    const notes = [...told.notes, told.hexes > MANY_HEXES ? "A map of this size takes a while to make and to open." : ""];
    fill(count, element("strong", {}, `${told.hexes.toLocaleString("en")} hexes. `), worded(notes.join(" ")));
  }

  /** @param {string} name */
  function changed(name) {
    const rival = { place: "bbox", bbox: "place" }[name];
    if (rival) inputs[rival].value = "";
    clearTimeout(due);
    due = setTimeout(() => made.ariaBusy || attempt(made, foretell, inputs.bbox.value ? "bbox" : "place"), TYPING_MS);
  }

  function set(name, value) {
    inputs[name].value = value;
    changed(name);
  }

  made.oninput = ({ target }) => changed(/** @type {HTMLInputElement} */ (target).name);
  return beside(made, element("div", {}, world.element, hint("Drag to draw a box. Click to look closer.")));
}

/** @param {{endings: string[], mostBytes: number}} uploads */
function fromHeights({ endings, mostBytes }) {
  const chooser = field("Heights", "dem", { type: "file", multiple: true, accept: endings.join(), hint: endings.join(" ") });
  const input = /** @type {HTMLInputElement} */ (chooser.querySelector("input"));
  const sent = new WeakMap();
  const parts = [
    chooser,
    hint("A real DEM needs nothing more. A heightmap, which is only a picture, needs its width and its heights."),
    row(number("Width, in miles", "dem_width_miles"), field("Lowest and highest", "dem_range", { placeholder: "-200, 2500" })),
    row(choice("Units", "dem_units", [["", "As the file says"], ["m", "Metres"], ["ft", "Feet"]]), hexWidth()),
    tick("Another world, with none of Earth's places", "no_earth"),
    row(year(), title()),
  ];
  async function order(values) {
    const files = [...(input.files ?? [])];
    if (!files.length) throw new Fault("Choose a file, or drop one here.", "dem");
    for (const file of files.filter((each) => !sent.has(each))) {
      if (file.size > mostBytes) throw new Fault(`${file.name} is over the limit of ${mostBytes / 2 ** 20} MB.`, "dem");
      sent.set(file, (await ask(`uploads/${encodeURIComponent(file.name)}`, file)).file);
    }
    await build({ ...values, no_earth: values.no_earth || null, dem: files.map((file) => sent.get(file)) });
  }
  const zone = element("label", { className: "drop", htmlFor: input.id }, "Drop a DEM or a heightmap here");
  const made = beside(form(parts, { "Make the atlas": order }, "dem"), zone);
  input.onchange = () => fill(zone, [...(input.files ?? [])].map(({ name }) => name).join(", "));
  made.ondragover = (event) => event.preventDefault();
  made.ondrop = (event) => {
    event.preventDefault();
    input.files = event.dataTransfer?.files ?? null;
    input.dispatchEvent(new Event("change"));
  };
  return made;
}

function invented() {
  const parts = [
    row(number("Length, in miles", "size", 400), number("Latitude", "latitude", 45, { hint: "South is negative." })),
    row(number("Seed", "seed", Math.ceil(Math.random() * 9999), { hint: "Another seed, another world." }), hexWidth()),
    title(),
  ];
  const about = "The dice roll a coast and raise mountains. Rain carves the rivers, and towns, roads and realms grow where they would.";
  const order = (values) => build({ size: 400, ...values });
  return beside(form(parts, { "Invent the world": order }), element("p", { className: "drop" }, about));
}

/** @param {{endings: string[], mostBytes: number}} uploads */
export function maker(uploads) {
  const ways = { "A real place": fromEarth(), "My own heights": fromHeights(uploads), "An invented world": invented() };
  const shown = element("div");
  const chooser = tabs("What to make it from", Object.keys(ways), (name) => fill(shown, ways[name]));
  chooser.choose("A real place");
  return element("div", {}, chooser.element, shown);
}
