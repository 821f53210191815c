// The players' page. It is sent only what they may know, and can ask for nothing else.
import { logOf } from "./log.js";
import { element, fill } from "./map/dom.js";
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

/** Put words in the map's place. @param {string} text */
function say(text) {
  root.hidden = journal.hidden = true;
  fill(words, text);
}

async function show() {
  if (!view.data) return say("The map is blank until the game master reveals some of it.");
  fill(words);
  root.hidden = false;
  journal.hidden = !view.days.length;
  fill(latest, `The journey · day ${view.days.at(-1)?.day}`);
  if (reader) {
    await reader.refresh(view.data);
  } else {
    reader = new Reader(root, view.data, { keyOf: (row) => keyFrom(view.book, row), places: () => view.places });
    await reader.start();
  }
  fill(days, logOf(view.days, reader.map.picture.rowOf));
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
