// The three ways to make an atlas.
/** @import {Option} from "./options.js" */
import { attempt, button, field, form, hint, number, row, setValues, tabs, worded } from "./forms.js";
import { element, fill } from "./map/dom.js";
import { fieldOf, folded, given, withUploads } from "./options.js";
import { ask, Fault, makeAndOpen } from "./server.js";
import { worldMap } from "./world.js";

const TYPING_MS = 300;
const MANY_HEXES = 5000;
/** Each of these names the region, so giving one clears the others. */
const REGIONS = [["place"], ["bbox"], ["around", "radius"], ["area"]];

/** @typedef {{own: (name: string) => HTMLElement, form: (parts: Node[], words: string, check: (values: any) => any, usual?: string, without?: RegExp) => HTMLFormElement}} Kit */

const hexWidth = () => number("Hex width, in miles", "hex_miles", null, { placeholder: "20" });
const year = () => field("Year", "year", { placeholder: "1300, or 400 BC", hint: "Empty for no year in particular." });
const title = () => field("Title", "title", { placeholder: "Named for you if empty" });

/** @param {Node} left @param {Node} right */
const beside = (left, right) => element("div", { className: "card maker" }, left, right);

/** @param {Kit} kit */
function fromEarth(kit) {
  const [count, suggestions] = [element("p", { id: "count", role: "status" }), element("div", { className: "chips" })];
  const parts = [
    field("Region", "place", { placeholder: "Alps, Egypt, Kyushu…" }),
    suggestions,
    field("Or a box (west, south, east, north)", "bbox", { placeholder: "Drag on the map" }),
    row(field("Or around a town", "around", { placeholder: "Inverness" }), number("Radius, in miles", "radius")),
    row(year(), hexWidth()),
    title(),
    kit.own("fine_terrain"),
    count,
  ];
  const isNamed = ({ place, bbox, around }) => place || bbox || around;
  const check = (values) => {
    if (!isNamed(values) && !values.area && !values.land) throw new Fault("Name a region, or draw a box on the map.", "place");
  };
  const made = kit.form(parts, "Make the atlas", check, "place", /^(dem|sea_level)/);
  const inputs = Object.fromEntries([...made.querySelectorAll("input")].map((input) => [input.name, input]));
  const set = (name, value) => setValues(made, { [name]: value });
  const world = worldMap((box) => set("bbox", box.join(", ")));
  let [due, asked] = [0, 0];

  async function foretell(values) {
    const mine = ++asked;
    const names = values.place ? await ask(`regions?text=${encodeURIComponent(values.place)}`) : [];
    const others = names.filter((name) => name.toLowerCase() !== values.place.toLowerCase());
    const told = await (isNamed(values) && ask("foretell", given(values)).catch((fault) => fault));
    if (mine !== asked) return;
    fill(suggestions, ...others.map((name) => button(name, () => set("place", name))));
    fill(count);
    // Half a name is no mistake.
    if (!told || (told instanceof Fault && !told.option && others.length && others.length === names.length)) return;
    if (told instanceof Error) throw told;
    world.outline(told.rings, !values.bbox);
    const notes = [...told.notes, told.hexes > MANY_HEXES ? "A map of this size takes a while to make and to open." : ""];
    fill(count, element("strong", {}, `${told.hexes.toLocaleString("en")} hexes. `), worded(notes.join(" ")));
  }

  /** @param {string} name */
  function changed(name) {
    const rivals = inputs[name]?.value && REGIONS.flat().includes(name) ? REGIONS.filter((names) => !names.includes(name)) : [];
    for (const rival of rivals.flat()) inputs[rival].value = "";
    if (name === "around" && inputs.around.value) inputs.radius.value ||= "100";
    clearTimeout(due);
    due = setTimeout(() => made.ariaBusy || attempt(made, foretell, ["bbox", "around"].find((each) => inputs[each].value) ?? "place"), TYPING_MS);
  }

  // A mistake that making it has shown must not be swept away by the count.
  made.addEventListener("submit", () => (clearTimeout(due), asked++));
  made.oninput = ({ target }) => changed(/** @type {HTMLInputElement} */ (target).name);
  return beside(made, element("div", {}, world.element, hint("Drag to draw a box. Click to look closer.")));
}

/** @param {Kit} kit */
function fromHeights(kit) {
  const chooser = kit.own("dem");
  const input = /** @type {HTMLInputElement} */ (chooser.querySelector("input"));
  const parts = [
    chooser,
    hint("A real DEM needs nothing more. A heightmap, which is only a picture, needs its width and its heights."),
    row(number("Width, in miles", "dem_width_miles"), field("Lowest and highest", "dem_range", { placeholder: "-200, 2500" })),
    row(kit.own("dem_units"), hexWidth()),
    kit.own("no_earth"),
    row(year(), title()),
  ];
  const check = (values) => {
    if (!values.dem) throw new Fault("Choose a file, or drop one here.", "dem");
  };
  const zone = element("label", { className: "drop", htmlFor: input.id }, "Drop a DEM or a heightmap here");
  const made = beside(kit.form(parts, "Make the atlas", check, "dem", /^fine_terrain/), zone);
  input.onchange = () => fill(zone, [...(input.files ?? [])].map(({ name }) => name).join(", "));
  made.ondragover = (event) => event.preventDefault();
  made.ondrop = (event) => {
    if (event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    input.files = event.dataTransfer?.files ?? null;
    input.dispatchEvent(new Event("change"));
  };
  return made;
}

/** @param {Kit} kit */
function invented(kit) {
  const parts = [
    row(number("Length, in miles", "size", 400), number("Latitude", "latitude", 45, { hint: "South is negative." })),
    row(number("Seed", "seed", Math.ceil(Math.random() * 9999), { hint: "Another seed, another world." }), hexWidth()),
    title(),
  ];
  const about = "The dice roll a coast and raise mountains. Rain carves the rivers, and towns, roads and realms grow where they would.";
  const made = kit.form(parts, "Invent the world", (values) => (values.size ??= 400), undefined, /^(dem|fine_terrain|no_earth|beside)/);
  return beside(made, element("p", { className: "drop" }, about));
}

/** @param {Option[]} options @param {string[][]} atlases Files and their titles. @param {number} mostBytes */
export function maker(options, atlases, mostBytes) {
  /** @type {Kit} */
  const kit = {
    own: (name) => fieldOf(options.filter((option) => option.name === name)[0], atlases),
    /** Return a form with these parts, and with every other option, but for those that it is `without`, folded away. */
    form(parts, words, check, usual, without) {
      const front = element("div", {}, ...parts);
      const rest = options.filter(({ name }) => !without?.test(name) && !front.querySelector(`[name="${name}"]`));
      async function build(values) {
        check(values);
        const names = /** @type {string[]} */ ([]);
        try {
          await makeAndOpen("Making the atlas", "build", await withUploads(made, values, mostBytes, names));
        } catch (fault) {
          await ask("drop-uploads", { names });
          throw fault;
        }
      }
      const made = form([front, folded(rest, atlases)], { [words]: build }, usual);
      return made;
    },
  };
  const ways = { "A real place": fromEarth(kit), "My own heights": fromHeights(kit), "An invented world": invented(kit) };
  const shown = element("div");
  const chooser = tabs("What to make it from", Object.keys(ways), (name) => fill(shown, ways[name]));
  chooser.choose("A real place");
  return element("div", {}, chooser.element, shown);
}
