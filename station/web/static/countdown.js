// The round timer's countdown, for the director's pages and the phones alike.

const WARNING_SECONDS = 120;

// Time passes by the steady clock, which setting the time of day does not move. That clock stops while a
// phone sleeps, so the time for which the page was hidden is taken from the time of day.
let slept = 0;
let hiddenAt = null;
const drift = () => Date.now() - performance.now();
const now = () => performance.now() + slept;

document.addEventListener("visibilitychange", () => {
  if (hiddenAt !== null) slept += Math.max(0, drift() - hiddenAt);
  hiddenAt = document.hidden ? drift() : null;
});

/** Starts counting from `seconds`. Returns a function that says how the clock stands now. */
export function countdown(seconds, running) {
  const startedAt = now();
  return () => {
    const left = Math.max(0, Math.ceil(seconds - (running ? (now() - startedAt) / 1000 : 0)));
    const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    return { time, ending: left <= WARNING_SECONDS, over: left === 0 };
  };
}
