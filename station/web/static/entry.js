// Typing from paper by keyboard alone: says what a line means as it is typed, and moves on to the next.
//
// A quick typist does not wait for the station. So Enter leaves a mark in the Result field, and the results before
// each mark are sent in turn. If one is refused, those after it stay in the field, and none lands on the wrong line.
// Likewise the pairs that the station looks up never replace what has been typed, and a line waits for them.

import { showError } from "./forms.js";
import { refresh } from "./live.js";
import { tones } from "./sound.js";

const form = document.getElementById("entry");
const last = document.getElementById("last");
const preview = document.getElementById("preview");
const { board, ns, ew, result } = form.elements;
const dueRows = () => Array.from(document.querySelectorAll("#slip tr[data-ns]"));
const MARK = " ↵ ";
const typed = () => result.value.split(/ ?↵ ?/);
const typedIn = new Set(); // The fields of this line that the typist has filled in.
const lookups = new Set();
let latest = 0;
let pause;
let sent = null;

/** Keeps any line from being sent until `work` is done, since it may change the pairs. */
function waitFor(work) {
  const lookup = work.finally(() => lookups.delete(lookup));
  lookups.add(lookup);
}

const lookedUp = () => Promise.allSettled(lookups);

function suggest(field, value = "") {
  if (typedIn.has(field)) return;
  field.value = value;
  if (document.activeElement === field) field.select(); // So that the next key replaces it.
}

function say(text, kind = "") {
  Object.assign(preview, { textContent: text, className: kind });
}

async function explain({ fillOpponents = false } = {}) {
  const turn = ++latest;
  clearTimeout(pause);
  const query = new URLSearchParams(new FormData(form));
  const reply = await fetch(`${form.dataset.base}/enter/preview?${query}`).then((r) => r.json(), () => ({}));
  if (fillOpponents && reply.opponents && query.get("ns") === ns.value && query.get("board") === board.value) {
    suggest(ew, reply.opponents);
    markRow();
    if (result.value && query.get("ew") !== ew.value) return explain();
  }
  if (turn !== latest) return;
  say(reply.text ? `${reply.text} ${reply.caution}` : "", reply.caution ? "caution" : "");
  // Half a result is not yet a mistake, so a problem waits until the typing has stopped.
  if (reply.problem && result.value) pause = setTimeout(() => say(reply.problem, "problem"), 600);
}

function markRow() {
  for (const row of dueRows()) row.classList.toggle("current", row.dataset.ns === ns.value);
}

function goTo(line) {
  typedIn.clear();
  [ns.value, ew.value] = [line.ns, line.ew];
  (line.ns ? result : ns).focus();
  markRow();
}

async function showBoard() {
  const address = new URL(location);
  address.searchParams.set("board", board.value);
  history.replaceState(null, "", address);
  await refresh();
}

async function takeBoard() {
  await showBoard();
  if (typedIn.has(ns)) return explain({ fillOpponents: true });
  suggest(ns, dueRows()[0]?.dataset.ns);
  suggest(ew, dueRows()[0]?.dataset.ew);
  markRow();
}

function stepBy(step) {
  const rows = dueRows();
  if (rows.length) goTo(rows.at((rows.findIndex((row) => row.dataset.ns === ns.value) + step) % rows.length).dataset);
}

const sendNext = () => typed().length > 1 && form.requestSubmit();

form.addEventListener("input", ({ target: field }) => {
  showError(form, "");
  if (field !== result && field.value) typedIn.add(field);
  else typedIn.delete(field);
  if (field === ns) waitFor(explain({ fillOpponents: true }));
  else if (field !== board) explain();
  else if (/^\d+$/.test(board.value)) waitFor(takeBoard());
});

form.addEventListener("focusin", (event) => event.target !== result && event.target.select?.());

form.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step && (dueRows().length || lookups.size)) {
    event.preventDefault();
    result.focus();
    waitFor(lookedUp().then(() => stepBy(step)));
  } else if (event.key === "Enter" && event.target.matches("input") && !result.value.trim()) {
    event.preventDefault();
    ([ns, ew].find((input) => !input.value) ?? result).focus();
  }
});

form.addEventListener("formdata", ({ formData }) => formData.set("result", typed()[0]));

form.addEventListener("submit", (event) => {
  if (event.submitter && typed().at(-1).trim()) result.value += MARK;
  if (lookups.size) {
    event.preventDefault();
    event.stopPropagation();
    lookedUp().then(sendNext);
    return;
  }
  if (form.ariaBusy !== "true") {
    sent = { board: board.value, ns: ns.value, ew: ew.value, result: typed()[0] };
    typedIn.clear();
  }
  latest++;
  clearTimeout(pause);
  say("");
});

form.addEventListener("refused", () => {
  tones([196, 196]);
  if (typed().slice(1).some(Boolean)) return;
  result.value = typed()[0];
  result.select();
});

form.addEventListener("done", ({ detail }) => {
  result.value = typed().slice(1).join(MARK);
  Object.assign(last, { hidden: false, action: `${form.dataset.base}/history/${detail.action}/undo`, line: sent });
  last.querySelector("span").textContent = detail.entered;
  if (typedIn.size) return; // The typist has already chosen the next line.
  if (String(detail.next.board) !== board.value) tones([523, 784]);
  board.value = detail.next.board;
  goTo(detail.next);
  waitFor(showBoard());
  if (detail.next.ns) setTimeout(sendNext);
});

last.addEventListener("done", () => {
  last.hidden = true;
  [board.value, result.value] = [last.line.board, last.line.result];
  goTo(last.line);
  result.select();
  waitFor(showBoard());
});

document.addEventListener("click", (event) => {
  const row = event.target.closest("#slip tr[data-ns]");
  if (row) goTo(row.dataset);
});
document.addEventListener("refreshed", markRow);
markRow();
