// Plays notes. A browser allows it only once somebody has touched the page, and until then this is silent.

let context = null;

export function tones(frequencies, seconds = 0.12) {
  if (navigator.userActivation && !navigator.userActivation.hasBeenActive) return;
  context ??= new AudioContext();
  play(frequencies, seconds);
}

/** Sounds even on a page that was only reached by a link. If the browser forbids that, it sounds at the first touch. */
export async function alarm(frequencies) {
  context ??= new AudioContext();
  for (const name of ["pointerdown", "keydown"]) document.addEventListener(name, () => context.resume(), { once: true });
  await context.resume();
  play(frequencies, 0.25);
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
