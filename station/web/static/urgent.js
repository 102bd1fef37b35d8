// Shows the boards that the director should look at before they are played again, and sounds once for each.
// It asks whenever the page is refreshed, and every few seconds where no event stream would say so.

import { fetchText } from "./live.js";
import { alarm } from "./sound.js";

const POLL_MS = 3000;
const NOTES = [880, 660, 880, 660];

const strip = document.getElementById("urgent");
let shown = "";
let latest = 0;

async function load() {
  const turn = ++latest;
  const { text } = await fetchText("/urgent-boards");
  if (turn !== latest || !text || text === shown) return;
  strip.innerHTML = shown = text;
  sound();
}

async function sound() {
  const unheard = Array.from(strip.querySelectorAll("[data-alarm]"), (board) => `alarm ${board.dataset.alarm}`).filter(
    (name) => !sessionStorage.getItem(name),
  );
  if (!unheard.length) return;
  unheard.forEach((name) => sessionStorage.setItem(name, "heard"));
  await alarm(NOTES);
}

load();
document.addEventListener("refreshed", load);
setInterval(() => (document.hidden || !document.body.dataset.events || strip.querySelector("[data-behind]")) && load(), POLL_MS);
