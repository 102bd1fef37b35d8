// Fetches the suggested movements whenever the number of pairs or teams, the length, the box or the round changes.

import { NO_ANSWER } from "./forms.js";
import { fetchText } from "./live.js";

const ASKED = ["pairs", "teams", "boards", "box", "winners", "session", "section", "from_round", "regular"];
const choices = document.getElementById("choices");
const form = choices.closest("form");
let latest = 0;
let answered = true;

async function suggest() {
  const turn = ++latest;
  const query = new URLSearchParams(Array.from(new FormData(form)).filter(([name]) => ASKED.includes(name)));
  const { status, text } = await fetchText(`${choices.dataset.from ?? "/movements"}?${query}`);
  if (turn !== latest) return;
  answered = status === 200;
  const chosen = new FormData(form).get("recipe");
  const wasByHand = chosen && form.dataset.chosenByHand;
  choices.innerHTML = answered ? text : NO_ANSWER;
  const radios = Array.from(form.querySelectorAll("[name=recipe]"));
  const radio = (wasByHand && radios.find((each) => each.value === chosen)) || radios[0];
  radio.checked = wasByHand || radio.value !== "custom";
}

// Pressing Enter straight after typing the number must not start the session with the movement for the old one.
let pending = null;

form.addEventListener("input", (event) => {
  if (event.target.name === "recipe") form.dataset.chosenByHand = "yes";
  if (!event.target.closest("[data-asks]")) return;
  const mine = (pending = suggest().finally(() => pending === mine && (pending = null)));
});

form.addEventListener("submit", (event) => {
  if (!pending) return;
  event.preventDefault();
  event.stopPropagation();
  pending.then(() => (pending || answered) && form.requestSubmit(event.submitter));
});

suggest();
