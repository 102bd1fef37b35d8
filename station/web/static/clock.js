// Counts the round timer down, and chimes with two minutes left and when the time is up.

import { tones } from "./sound.js";

const WARNING_SECONDS = 120;
const shownAt = new WeakMap();
let before = null;

function tick() {
  const clock = document.querySelector(".clock[data-seconds]");
  if (!clock) return;
  if (!shownAt.has(clock)) shownAt.set(clock, Date.now());
  const elapsed = clock.dataset.running === "1" ? (Date.now() - shownAt.get(clock)) / 1000 : 0;
  const left = Math.max(0, Math.ceil(clock.dataset.seconds - elapsed));
  const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  clock.querySelector(".clock-time").textContent = left ? time : "Time";
  clock.classList.toggle("ending", left <= WARNING_SECONDS);
  clock.classList.toggle("over", left === 0);
  if (before > 0 && left === 0) tones([784, 659, 523], 0.45);
  else if (before > WARNING_SECONDS && left <= WARNING_SECONDS) tones([659], 0.45);
  before = left;
}

tick();
setInterval(tick, 250);
document.addEventListener("refreshed", tick);
