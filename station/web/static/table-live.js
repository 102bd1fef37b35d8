// The station's side of a table's page: the stream that brings each new view, and the round clock.

import { countdown } from "./countdown.js";
import { listen } from "./events.js";

// Each connection begins with the whole view, so a phone that wakes has missed nothing.
export function follow(address, onView, onContact) {
  listen(() => address, { onData: (view) => onView(view), onContact });
  addEventListener("offline", () => onContact(false));
}

let clock = null;
let standing = null;

export function setClock(latest) {
  [clock, standing] = [latest, latest && countdown(latest.seconds, latest.running)];
  tick();
}

// Silent, unlike the director's: a room full of phones must not chime.
function tick() {
  const face = document.getElementById("clock");
  face.hidden = !clock;
  if (!clock) return;
  const { time, ending, over } = standing();
  const what = clock.on_break ? "Break" : `Round ${clock.round}`;
  face.textContent = `${what} · ${over ? "time is up" : time}${clock.running ? "" : " paused"}`;
  face.classList.toggle("ending", ending);
}

setInterval(tick, 500);
