// Counts the round timer down, and chimes with two minutes left and when the time is up.

import { countdown } from "./countdown.js";
import { refresh } from "./live.js";
import { tones } from "./sound.js";

const countdowns = new WeakMap();
let before = null;

function tick() {
  const clock = document.querySelector(".clock[data-seconds]");
  if (!clock) return;
  if (!countdowns.has(clock)) countdowns.set(clock, countdown(clock.dataset.seconds, clock.dataset.running === "1"));
  const now = countdowns.get(clock)();
  clock.querySelector(".clock-time").textContent = now.over ? "Time" : now.time;
  clock.classList.toggle("ending", now.ending);
  clock.classList.toggle("over", now.over);
  if (before && !before.over && now.over) tones([784, 659, 523], 0.45);
  else if (before && !before.ending && now.ending) tones([659], 0.45);
  before = now;
}

tick();
setInterval(tick, 250);
document.addEventListener("refreshed", tick);
// A hidden page cannot tell sleep from a change in the time of day, so on its return it asks the station.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  before = null;
  refresh();
});
