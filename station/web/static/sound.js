// Plays notes. A browser allows it only once somebody has touched the page, and until then this is silent.

let context = null;

export function tones(frequencies, seconds = 0.12) {
  if (navigator.userActivation && !navigator.userActivation.hasBeenActive) return;
  context ??= new AudioContext();
  play(frequencies, seconds);
}

/** Sounds even on a page that was only reached by a link. If the browser forbids that, it sounds at the first touch. */
export async function alarm(frequencies) {
  if (!maySound()) {
    await new Promise((touched) => ["pointerup", "keydown"].forEach((name) => document.addEventListener(name, touched, { once: true })));
  }
  context ??= new AudioContext();
  play(frequencies, 0.25);
}

/** A player leaves the paused state at once if the browser allows sound, even with nothing to play. */
function maySound() {
  const probe = new Audio();
  probe.play().catch(() => {});
  const allowed = !probe.paused;
  probe.pause();
  return allowed;
}

function play(frequencies, seconds) {
  frequencies.forEach((frequency, place) => {
    const start = context.currentTime + place * seconds;
    const note = new OscillatorNode(context, { frequency, type: "triangle" });
    const volume = new GainNode(context);
    volume.gain.setValueAtTime(0.4, start);
    volume.gain.exponentialRampToValueAtTime(0.01, start + seconds);
    note.connect(volume).connect(context.destination);
    note.start(start);
    note.stop(start + seconds);
  });
}
