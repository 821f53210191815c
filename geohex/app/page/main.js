// The page opens on the list of atlases or, with ?atlas=FILE, on one of them.
import { showHome } from "./home.js";
import { followLamp } from "./lamp.js";
import { openTable } from "./screen.js";

followLamp();
const file = new URLSearchParams(location.search).get("atlas");
export const table = file ? await openTable(file) : await showHome();
