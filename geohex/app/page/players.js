// The players' page. It is sent only what they may know, and can ask for nothing else.
import { logOf } from "./log.js";
import { element, fill, signButton } from "./map/dom.js";
import { keyFrom } from "./map/key.js";
import { Reader } from "./map/reader.js";

const POLL_MS = 1500;
const [root, words] = [element("main", { hidden: true }), element("p", { id: "words", role: "status" }, "Unrolling the map…")];
const [latest, days] = [element("summary"), element("div")];
const journal = element("details", { id: "journal", hidden: true }, latest, days);
document.body.append(root, journal, words);
/** @type {Reader | undefined} */
export let reader;
let [view, digest] = [/** @type {any} */ ({}), ""];
let followed = sessionStorage.getItem("party");
const party = () => view.parties.find(({ name }) => name === followed) ?? view.parties[0];
const flag = signButton("flag", "⚑", "Show the party", () => {
  journal.open = false;
  reader?.showPoint(party().flag);
});

/** Put words in the map's place. @param {string} text */
function say(text) {
  root.hidden = journal.hidden = true;
  fill(words, text);
}

async function show() {
  if (!view.data) return say("The map is blank until the game master reveals some of it.");
  fill(words);
  root.hidden = false;
  journal.hidden = flag.hidden = !party();
  if (reader) {
    await reader.refresh(view.data);
  } else {
    reader = new Reader(root, view.data, { keyOf: (row) => keyFrom(view.book, row), places: () => view.places });
    root.querySelector("nav")?.append(flag);
    await reader.start();
  }
  if (party()) tellOf(party(), reader.map.picture.rowOf);
}

/** Show a party's journal, and keep to that party. @param {any} chosen @param {Map<string, number>} rowOf */
function tellOf(chosen, rowOf) {
  const [last, others] = [chosen.days.at(-1), view.parties.filter((other) => other !== chosen)];
  sessionStorage.setItem("party", (followed = chosen.name));
  fill(latest, element("bdi", {}, chosen.name), last && ` · day ${last.day}, ${last.date}`);
  fill(days, ...others.map((other) => element("button", { onclick: () => tellOf(other, rowOf) }, `Follow ${other.name}`)), logOf(chosen.days, rowOf));
}

async function follow() {
  const response = await fetch(`api/view?have=${digest}`);
  if (response.status === 403) return say("This link is no longer in use. Ask the game master for the new one.");
  if (response.status === 200) {
    view = await response.json();
    digest = response.headers.get("x-digest") ?? "";
    await show();
  }
  return true;
}

async function watch() {
  const isLive = await follow().catch(() => {
    reader?.tell("Out of touch with the game master's computer.", true);
    return true;
  });
  if (isLive) setTimeout(watch, POLL_MS);
}
watch();
