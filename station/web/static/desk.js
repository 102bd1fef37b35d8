// A job's page. The station sends every view as HTML; this draws it, sounds it, and sends back what is typed.

import { listen } from "./events.js";
import { NO_ANSWER } from "./forms.js";
import { tones } from "./sound.js";

const address = document.getElementById("job").dataset.address;
const typing = document.getElementById("typing");
const offline = document.getElementById("offline");

// North is high and South low; East rises and West falls.
const SEAT_NOTES = { N: [1319], E: [587, 880], S: [262], W: [880, 587] };
const MOOD_NOTES = { calm: [740], good: [523, 659, 784, 1047], warn: [196, 185, 196], bad: [220, 165, 131] };
const NOTE_SECONDS = 0.09;
const REST_SECONDS = 0.08;
const LONGEST_LAG_MS = 1000;

let quietAt = 0;

/** Sounds wait for each other, so that two cards for one seat are heard as two. */
function play(notes) {
  const wait = Math.max(0, quietAt - performance.now());
  if (wait > LONGEST_LAG_MS) return;
  const seconds = notes.length === 1 ? 2 * NOTE_SECONDS : NOTE_SECONDS;
  quietAt = performance.now() + wait + 1000 * (notes.length * seconds + REST_SECONDS);
  setTimeout(() => tones(notes, seconds), wait);
}

function sound({ seat, mood }) {
  if (seat && mood !== "warn") play(SEAT_NOTES[seat]);
  if (mood && !(seat && mood === "calm")) play(MOOD_NOTES[mood]);
}

function draw(html) {
  const heard = document.getElementById("news").dataset.number;
  for (const fresh of Array.from(new DOMParser().parseFromString(html, "text/html").body.children)) {
    const old = document.getElementById(fresh.id);
    if (old.isEqualNode(fresh)) continue;
    const word = old.contains(document.activeElement) && document.activeElement.dataset.word;
    // The element itself stays, so that a screen reader announces what is new in it.
    for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
    old.replaceChildren(...fresh.childNodes);
    if (word) old.querySelector(`[data-word="${word}"]`)?.focus();
  }
  const news = document.getElementById("news").dataset;
  if (news.number === heard) return;
  sound(news);
  // After a tap far down the list of hands, the question that follows must not be out of sight.
  if (document.querySelector(".corrections")) document.querySelector("#choices .primary")?.scrollIntoView({ block: "nearest" });
}

let sending = Promise.resolve();

/** One at a time, since a scanner is quicker than a reply and the order matters. */
function send(path, fields) {
  sending = sending.then(async () => {
    const request = fetch(`${address}/${path}`, { method: "POST", body: new URLSearchParams(fields) });
    const reply = await request.then((answer) => answer.json()).catch(() => null);
    if (!reply || reply.error) showLoss(reply?.error ?? NO_ANSWER);
  });
}

/** Replaces the news, since the last seat's letter would be taken for the answer to what was lost. */
function showLoss(why) {
  const news = document.getElementById("news");
  const message = Object.assign(document.createElement("p"), { className: "message", textContent: "That did not arrive." });
  news.className = "news bad";
  news.replaceChildren(message, Object.assign(document.createElement("p"), { textContent: why }));
  play(MOOD_NOTES.bad);
}

const BOUNCE_MS = 300;
let typedAt = -BOUNCE_MS;

typing?.addEventListener("submit", (event) => {
  event.preventDefault();
  const text = typing.text.value;
  // Some scanners end with two Enters, and the second must not answer a question.
  if (text) document.querySelector("#news:has(.cue)")?.classList.add("waiting"); // Until the answer comes.
  if (text || performance.now() - typedAt > BOUNCE_MS) send("typed", { text });
  typedAt = performance.now();
  typing.reset();
});

document.addEventListener("click", (event) => {
  const word = event.target.closest("[data-word]")?.dataset.word;
  if (word && event.detail < 2) send("choice", { word }); // A double click must not undo two cards.
});

// A scanner types wherever the keyboard happens to be.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input:not([type=file])")) return;
  if (event.key.length === 1 && event.key !== " ") typing?.text.focus();
  else if (event.key === "Enter" && !event.repeat && event.target === document.body) send("typed", { text: "" });
});

const unmute = document.getElementById("unmute");
unmute.hidden = navigator.userActivation?.hasBeenActive ?? true;
for (const touch of ["click", "keydown"]) document.addEventListener(touch, () => (unmute.hidden = true));

listen(() => `${address}/views`, {
  onData: (html) => draw(html),
  onContact: (reached) => (offline.hidden = reached),
  onError(refused) {
    offline.hidden = false;
    // The station answers but has no such job, so it has been restarted. Its desk says what to resume.
    if (refused) location.assign("/desk");
  },
  whileHidden: true, // The sounds must go on.
});
