// The station's side of a table's page: the stream that brings each new view, and the round clock.

const SILENCE_MS = 40000; // The station sends something every 15 seconds.
const GRACE_MS = 2500;
const WARNING_SECONDS = 120;

// A browser allows six connections to one host, and a player opens a tab at every table, so a hidden page
// gives its stream up. A phone that wakes starts a new one, which begins with the whole view.
export function follow(address, onView, onContact) {
  let source, watchdog;
  function heard() {
    clearTimeout(watchdog);
    watchdog = setTimeout(listen, SILENCE_MS);
  }
  function listen() {
    source?.close();
    clearTimeout(watchdog);
    if (document.hidden) return;
    heard();
    source = new EventSource(address);
    source.addEventListener("beat", heard);
    source.onmessage = (event) => {
      heard();
      onContact(true);
      onView(JSON.parse(event.data));
    };
    source.onerror = () => setTimeout(() => onContact(source.readyState === EventSource.OPEN), GRACE_MS);
  }
  listen();
  document.addEventListener("visibilitychange", listen);
  addEventListener("online", listen);
  addEventListener("offline", () => onContact(false));
}

let clock = null;
let setAt = 0;

export function setClock(latest) {
  [clock, setAt] = [latest, Date.now()];
  tick();
}

// Silent, unlike the director's: a room full of phones must not chime.
function tick() {
  const face = document.getElementById("clock");
  face.hidden = !clock;
  if (!clock) return;
  const left = Math.max(0, Math.ceil(clock.seconds - (clock.running ? (Date.now() - setAt) / 1000 : 0)));
  const time = left ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : "time is up";
  face.textContent = `${clock.on_break ? "Break" : `Round ${clock.round}`} · ${time}${clock.running ? "" : " paused"}`;
  face.classList.toggle("ending", left <= WARNING_SECONDS);
}

setInterval(tick, 500);
