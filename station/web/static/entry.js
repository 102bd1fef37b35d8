// Typing from paper by keyboard alone: says what a line means as it is typed, and moves on to the next.
//
// A quick typist does not wait for the station. So Enter leaves a mark in the Result field, and the results before
// each mark are sent in turn. If one is refused, those after it stay in the field, and none lands on the wrong line.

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
let latest = 0;
let pause;
let sent = null;

function say(text, kind = "") {
  Object.assign(preview, { textContent: text, className: kind });
}

async function explain({ fillOpponents }) {
  const turn = ++latest;
  clearTimeout(pause);
  const ewBefore = ew.value;
  const query = new URLSearchParams(new FormData(form));
  const reply = await fetch(`${form.dataset.base}/enter/preview?${query}`).then((r) => r.json(), () => ({}));
  if (fillOpponents && reply.opponents && query.get("ns") === ns.value && ew.value === ewBefore) {
    ew.value = reply.opponents;
    if (document.activeElement === ew) ew.select();
    markRow();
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

form.addEventListener("input", async (event) => {
  showError(form, "");
  if (event.target !== board) return explain({ fillOpponents: event.target === ns });
  if (!/^\d+$/.test(board.value)) return;
  const before = ns.value;
  await showBoard();
  if (ns.value === before) [ns.value, ew.value] = [dueRows()[0]?.dataset.ns ?? "", dueRows()[0]?.dataset.ew ?? ""];
  markRow();
});

form.addEventListener("focusin", (event) => event.target !== result && event.target.select?.());

form.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const rows = dueRows();
  if (step && rows.length) {
    event.preventDefault();
    goTo(rows.at((rows.findIndex((row) => row.dataset.ns === ns.value) + step) % rows.length).dataset);
  } else if (event.key === "Enter" && event.target.matches("input") && !result.value.trim()) {
    event.preventDefault();
    ([ns, ew].find((input) => !input.value) ?? result).focus();
  }
});

form.addEventListener("formdata", ({ formData }) => formData.set("result", typed()[0]));

form.addEventListener("submit", (event) => {
  if (form.ariaBusy !== "true") sent = { board: board.value, ns: ns.value, ew: ew.value, result: typed()[0] };
  if (event.submitter && typed().at(-1).trim()) result.value += MARK;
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
  if (String(detail.next.board) !== board.value) tones([523, 784]);
  board.value = detail.next.board;
  goTo(detail.next);
  showBoard();
  if (detail.next.ns && typed().length > 1) setTimeout(() => form.requestSubmit());
});

last.addEventListener("done", () => {
  last.hidden = true;
  [board.value, result.value] = [last.line.board, last.line.result];
  goTo(last.line);
  result.select();
  showBoard();
});

document.addEventListener("click", (event) => {
  const row = event.target.closest("#slip tr[data-ns]");
  if (row) goTo(row.dataset);
});
document.addEventListener("refreshed", markRow);
markRow();
