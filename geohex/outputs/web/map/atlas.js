// The web atlas: a reader of the data that is in its own page.
import { keyFrom } from "./key.js";
import { Reader } from "./reader.js";

/** Return a function that parses a part of the page when it is first called. @param {string} id */
function inPage(id) {
  let parsed;
  return () => (parsed ??= JSON.parse(document.getElementById(id)?.textContent ?? ""));
}

const book = inPage("book");
const root = /** @type {HTMLElement} */ (document.querySelector("main"));
export const reader = new Reader(root, inPage("data")(), { keyOf: (row) => keyFrom(book(), row), places: inPage("places") });
reader.start();
