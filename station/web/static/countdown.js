// The round timer's countdown, for the director's pages and the phones alike.

const WARNING_SECONDS = 120;

/** Starts counting from `seconds`. Returns a function that says how the clock stands now. */
export function countdown(seconds, running) {
  const startedAt = Date.now(); // performance.now() stops while a phone sleeps.
  return () => {
    const left = Math.max(0, Math.ceil(seconds - (running ? (Date.now() - startedAt) / 1000 : 0)));
    const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    return { time, ending: left <= WARNING_SECONDS, over: left === 0 };
  };
}
