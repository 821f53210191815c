// Light or dark. It follows the device until the game master chooses.
import { signButton } from "./map/dom.js";

const root = document.documentElement;

export function followLamp() {
  const chosen = localStorage.getItem("theme");
  if (chosen) root.dataset.theme = chosen;
}

export function lampButton() {
  return signButton("lamp", "◐", "Light or dark", () => {
    localStorage.setItem("theme", getComputedStyle(root).colorScheme === "dark" ? "light" : "dark");
    followLamp();
  });
}
