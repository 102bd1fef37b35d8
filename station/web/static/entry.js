// Typing from paper by keyboard alone: says what a line means as it is typed, and moves on to the next.
//
// A quick typist does not wait for the station, so the fields may show pairs that are out of date, and no line
// is read from them. Enter queues the result with the typist's `choice`: whatever was done since the last Enter
// to pick a board or pairs. Lines are sent in turn, each from the place offered after the one before, so they
// land alike however slowly the station answers. If one is refused, those after it go back into the field.

import { NO_ANSWER, request, showError, toast } from "./forms.js";
import { fetchText, refresh } from "./live.js";
import { tones } from "./sound.js";

const form = document.getElementById("entry");
const last = document.getElementById("last");
const undo = last.querySelector("button");
const preview = document.getElementById("preview");
const { board, ns, ew, result, section, order } = form.elements;
const PLACE = [board, ns, ew];
const MARK = " ↵ ";
const typedResults = () => result.value.split(/ ?↵ ?/);
const isEmpty = (choice) => Object.keys(choice).length === 0;

let offered = { board: board.value, ns: ns.value, ew: ew.value };
let choice = {}; // Any of: `from`, a row that was clicked; a typed `board`, `ns` or `ew`; `steps` by the arrow keys.
const waiting = []; // Each is { choice, result }, or { undo }.
let taken = null;

// Where a line belongs

/** As much of a line's place as is known without asking the station. */
function known({ from = offered, steps, ...typed }) {
  const place = { board: from.board, ...typed };
  if (place.board === from.board && from.ns) {
    place.ns ??= from.ns;
    if (place.ns === from.ns && !steps) place.ew ??= from.ew;
  }
  return steps ? { ...place, steps } : place;
}

const withSection = (fields) => new URLSearchParams({ ...fields, section: section.value, order: order.value });

async function lookUp(fields) {
  const { text } = await fetchText(`${form.dataset.base}/enter/preview?${withSection(fields)}`);
  return text ? JSON.parse(text) : null;
}

async function placeOf(choice) {
  const place = known(choice);
  return "ns" in place && "ew" in place && !place.steps ? place : (await lookUp(place))?.place;
}

/** Offers the place that a choice has led to. What was typed is still the typist's, and the rest is spent. */
function settle(choice, place) {
  offered = place;
  if (choice.steps) delete choice.ns;
  delete choice.steps;
  delete choice.from;
}

// What the page shows

function say(text, kind = "") {
  Object.assign(preview, { textContent: text, className: kind });
}

function markRow() {
  for (const row of document.querySelectorAll("#slip tr[data-ns]")) row.classList.toggle("current", row.dataset.ns === ns.value);
}

function showPlace() {
  for (const field of PLACE) {
    const value = choice[field.name] ?? (choice.from ?? offered)[field.name];
    if (field.value === value) continue;
    field.value = value;
    if (document.activeElement === field) field.select(); // So that the next key replaces it.
  }
  markRow();
  const address = new URL(location);
  if (!/^\d+$/.test(board.value) || address.searchParams.get("board") === board.value) return;
  address.searchParams.set("board", board.value);
  history.replaceState(null, "", address);
  refresh();
}

let latest = 0;
let pause;

async function explain() {
  const turn = ++latest;
  clearTimeout(pause);
  if (waiting.length) return say(`Sending ${waiting.map((line) => line.result ?? "the undo").join(", ")}…`);
  if (!board.value || (isEmpty(choice) && !result.value)) return say("");
  const reply = await lookUp({ ...known(choice), result: typedResults()[0] });
  if (turn !== latest) return;
  if (!reply) return say(NO_ANSWER, "problem");
  settle(choice, reply.place);
  showPlace();
  say(reply.text ? `${reply.text} ${reply.caution}` : "", reply.caution ? "caution" : "");
  // Half a result is not yet a mistake, so a problem waits until the typing has stopped.
  if (reply.problem && result.value) pause = setTimeout(() => say(reply.problem, "problem"), 600);
}

// Sending

async function sendLine(line) {
  const place = await placeOf(line.choice);
  if (!place) return { error: NO_ANSWER };
  settle(line.choice, place);
  const reply = await request(form, form.action, withSection({ ...place, result: line.result }));
  if (!reply || reply.error) return reply;
  taken = { place, result: line.result, action: reply.action };
  offered = { ...reply.next, board: String(reply.next.board) };
  last.querySelector("span").textContent = reply.entered;
  if (offered.board !== place.board) tones([523, 784]);
  return reply;
}

async function sendUndo(line) {
  const reply = await request(form, `${form.dataset.base}/history/${line.action}/undo`, new URLSearchParams());
  if (!reply || reply.error) return reply;
  [taken, offered] = [null, line.place];
  if (waiting.length === 1 && isEmpty(choice) && !result.value) {
    result.value = line.result;
    result.select();
  }
  toast(reply.message);
  return reply;
}

/** Puts what is unsent back in the field, up to any line that was meant for another place. */
function handBack(message) {
  const [first, ...rest] = [...waiting.splice(0).filter((line) => !line.undo), { choice, result: result.value }];
  const elsewhere = rest.findIndex((line) => !isEmpty(line.choice));
  const dropped = (elsewhere < 0 ? [] : rest.splice(elsewhere, Infinity, { result: "" })).filter((line) => line.result);
  const alone = !dropped.length && !rest.some((line) => line.result);
  choice = first.choice;
  result.value = alone ? first.result : [first, ...rest].map((line) => line.result).join(MARK);
  result.focus();
  if (alone) result.select();
  if (dropped.length) toast(`Not entered, so type these again afterwards: ${dropped.map((line) => line.result).join(", ")}`);
  showError(form, message);
  tones([196, 196]);
}

async function sendInTurn(lines) {
  waiting.push(...lines);
  undo.disabled = true;
  showError(form, "");
  result.focus();
  explain();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  while (waiting.length) {
    const reply = await (waiting[0].undo ? sendUndo(waiting[0].undo) : sendLine(waiting[0]));
    if (!reply || reply.error) handBack(reply?.error ?? "");
    else waiting.shift();
    showPlace();
  }
  if (!ns.value && !result.value && document.activeElement === result) ns.focus();
  [last.hidden, undo.disabled] = [!taken, false];
  form.ariaBusy = "false";
  if (form.querySelector(".form-error").hidden) explain();
  else say("");
}

// The keys

function onSubmit(target, act) {
  target.addEventListener("submit", (event) => {
    event.preventDefault();
    event.stopPropagation();
    act();
  });
}

onSubmit(form, () => {
  const results = typedResults().filter((text) => text.trim());
  if (!results.length) return result.focus();
  const lines = results.map((text, index) => ({ choice: index ? {} : choice, result: text }));
  [choice, result.value] = [{}, ""];
  sendInTurn(lines);
});

onSubmit(last, () => sendInTurn([{ undo: taken }]));

form.addEventListener("input", ({ target }) => {
  showError(form, "");
  if (PLACE.includes(target)) {
    for (const { name } of [ns, ew]) if (choice[name] === "") delete choice[name];
    if (target !== ew) delete choice.steps;
    choice[target.name] = target.value;
  }
  explain();
});

form.addEventListener("focusin", (event) => event.target !== result && event.target.select?.());

form.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    choice.steps = (choice.steps ?? 0) + step;
    delete choice.ew;
    result.focus();
    explain();
  } else if (event.key === "Enter" && event.target.matches("input") && !result.value.trim()) {
    event.preventDefault();
    ([ns, ew].find((input) => !input.value) ?? result).focus();
  }
});

document.addEventListener("click", (event) => {
  const row = event.target.closest("#slip tr[data-ns]");
  if (!row) return;
  choice = { from: { ...row.dataset } };
  result.focus();
  showPlace();
  explain();
});

document.addEventListener("refreshed", markRow);
addEventListener("beforeunload", (event) => waiting.length && event.preventDefault());
markRow();
