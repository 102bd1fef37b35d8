// A table's page. The station sends a view of the whole session at this table, and all else happens here:
// a tap changes `state`, and `draw` shows it. A result leaves the screen for good once East has agreed.

import { newKey } from "./keys.js";
import * as words from "./table-entry.js";
import { follow, setClock } from "./table-live.js";
import * as outbox from "./table-outbox.js";
import { taskLinks } from "./table-tasks.js";

const LINK = location.pathname;
const SETTLING_MS = 450;
const STEPS = ["again", "contract", "lead", "tricks", "score", "confirm"];
const $ = (selector) => document.querySelector(selector);

let view = JSON.parse($("#first-view").textContent);
let inContact = true;
let justDelivered = []; // Until the next view says so itself.
const tooLate = []; // Results that the station has kept for the director.

const state = recalled() ?? { round: currentRound(), entry: null };

function recalled() {
  try {
    return JSON.parse(sessionStorage.getItem(LINK));
  } catch {
    return null;
  }
}

function remember() {
  try {
    sessionStorage.setItem(LINK, JSON.stringify(state));
  } catch {
    // Then a reload starts the board again, and no more is lost than that.
  }
}

// Where the session has got to

// Whether an item was sent from this table in this round, for the pairs that are shown there now.
function isFrom(round, { link, body }) {
  const samePairs = !body.pairs || [round.ns, round.ew].every((pair) => body.pairs.includes(pair?.id));
  return link === LINK && body.round === round.number && samePairs;
}

// North-South first. A report that the station has yet to show is the latest word.
function seated(round) {
  const reports = [...justDelivered, ...outbox.items()].filter((item) => item.path === "seats" && !item.refusal && isFrom(round, item));
  const switched = reports.length ? reports.pop().body.pairs[0] !== round.ns.id : round.switched;
  return switched ? [round.ew, round.ns] : [round.ns, round.ew];
}

function statusOf(round, board) {
  const ours = (item) => isFrom(round, item) && item.body.board === board.number;
  const latest = outbox.items().filter(ours).pop();
  if (justDelivered.some(ours) && !latest) return "done";
  if (latest) return latest.refusal ? "refused" : "waiting";
  return board.done ? "done" : "open";
}

function isEntered(round, board) {
  return ["done", "waiting"].includes(statusOf(round, board));
}

function isOver(round) {
  return round.boards.every((board) => isEntered(round, board));
}

// By this table's own results and the director's clock, whichever is further on. A Swiss waits for its draw.
function currentRound() {
  const begun = view.rounds.filter((round) => round.boards.some((board) => isEntered(round, board))).pop();
  const byResults = begun ? begun.number + isOver(begun) : 1;
  return Math.max(1, Math.min(Math.max(byResults, view.clock?.round ?? 1), view.rounds.filter((round) => round.drawn).length));
}

const shownRound = () => view.rounds[state.round - 1];

// Drawing. What the station sends is only ever put in as text.

function element(tag, className, ...content) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...content);
  return made;
}

function key(action, value, className, ...content) {
  const button = Object.assign(element("button", className, ...content), { type: "button", value });
  button.dataset.do = action;
  return button;
}

function withRedSuits(text) {
  return text.split(/([♥♦])/).map((part, index) => (index % 2 ? element("span", "red", part) : part));
}

// Keeps E-W and 1-3 on one line.
function unbroken(text) {
  return text.split(/(\w+-\w+)/).map((part, index) => (index % 2 ? element("span", "tight", part) : part));
}

// What has not changed is left alone, so that an update never takes a key from under a finger.
function fill(target, content) {
  const fresh = element("div", "", ...content);
  if (fresh.innerHTML !== target.innerHTML) target.replaceChildren(...fresh.childNodes);
}

function show(name, ...content) {
  const target = $(`[data-screen]:not([hidden]) [data-show="${name}"]`) ?? $(`[data-show="${name}"]`);
  fill(target, content);
}

function drawPairs() {
  const rows = (state.entry ? (state.entry.pairs ?? []) : seated(shownRound())).map((pair, side) =>
    pair ? [element("dt", "", side ? "E-W" : "N-S"), element("dd", "", element("b", "", `${pair.noun ?? "Pair"} ${pair.number}`), ` ${pair.names}`)] : [],
  );
  show("pairs", ...rows.flat());
}

const TAGS = { open: ["Enter", ""], done: ["✓ Done", "good"], waiting: ["Not sent yet", "warn"], refused: ["Not accepted", "bad"] };

function boardKey(round, board) {
  const status = statusOf(round, board);
  const [label, tone] = TAGS[status];
  const parts = [element("b", "", `Board ${board.number}`), element("span", `tag ${tone}`, label), element("small", "", words.markings(board))];
  return key("open", board.number, `board-key ${status}`, ...parts);
}

function drawRound() {
  const round = shownRound();
  const last = round.number === view.rounds.length;
  const now = currentRound();
  const notes = round.boards.length && isOver(round) ? [] : [...round.notes];
  const owed = view.rounds.slice(now - 1, round.number - 1).find((earlier) => !isOver(earlier));
  if (owed) notes.unshift(`This table has not finished round ${owed.number}.`);
  show("round", `Round ${round.number} of ${view.rounds.length}`);
  show("pictures", ...taskLinks(view.pictures));
  show("notes", ...notes.map((note) => element("p", "notice", note)));
  drawPairs();
  show("boards", ...round.boards.map((board) => boardKey(round, board)));
  show("move-title", last ? "That was the last round. Thank you." : "When the round is called");
  show("move", ...round.move.map((sentence) => element("li", "", ...unbroken(sentence))));
  show("onward", `Go on to round ${round.number + 1}`);
  show("switch", seated(round)[0] !== round.ns ? "Put the pairs back as planned" : "We sat the other way");
  // A table that leaves a board unplayed must still be able to see where to go.
  $("#move").hidden = !round.drawn || (!isOver(round) && state.movingAfter !== round.number);
  $('[data-do="move"]').hidden = last || !round.drawn || !$("#move").hidden;
  $('[data-show="onward"]').hidden = $('.round-line [data-do="later"]').disabled = !view.rounds[round.number]?.drawn;
  $('[data-do="earlier"]').disabled = round.number === 1;
  $("#give-names").hidden = round.number > 1 || !view.names_wanted;
  $("#correct-names").hidden = round.number > 1 || view.names_wanted || !(round.ns || round.ew);
  $('[data-do="switch"]').hidden = !round.boards.length;
}

function drawTricks(entry) {
  const needed = words.tricksNeeded(entry);
  const keys = (length, sign, label) =>
    Array.from({ length }, (_, index) => {
      const tricks = sign > 0 ? needed + index : needed - index - 1;
      return key("tricks", tricks, "", label(Math.abs(tricks - needed)), element("small", "", ` ${words.tricksInWords(tricks)}`));
    });
  show("made", ...keys(14 - needed, 1, (over) => (over ? `+${over}` : "Made")));
  show("down", ...keys(needed, -1, (under) => `−${under}`));
}

function teamKey(pair) {
  return key("seat", pair.id, "board-key", element("b", "", `Team ${pair.number}`), element("small", "", pair.names));
}

function drawEntry(entry) {
  show("board", `Board ${entry.board.number}`);
  show("markings", words.markings(entry.board));
  for (const button of document.querySelectorAll("[data-field]")) {
    button.setAttribute("aria-pressed", entry[button.dataset.field] === button.value);
  }
  $('[data-screen="contract"] [data-do="next"]').disabled = !(entry.level && entry.strain && entry.declarer);
  $('[data-screen="lead"] [data-do="next"]').disabled = !(entry.suit && entry.rank);
  if (entry.step === "seats") show("teams", ...entry.pairs.map(teamKey));
  const reached = (step) => STEPS.indexOf(entry.step) >= STEPS.indexOf(step);
  if (reached("lead")) show("contract", ...withRedSuits(words.contractInWords(entry)));
  if (entry.step === "tricks") drawTricks(entry);
  if (reached("score")) {
    show("details", ...withRedSuits(words.details(entry)));
    show("score", words.score(entry));
    drawPairs();
  }
}

function refusal(item) {
  const result = element("details", "", element("summary", "", "For the director only"));
  result.append(element("p", "", `Round ${item.body.round}: ${item.body.result ?? "the pairs changed seats"}`));
  return element("div", "refused", `${named(item)} was not accepted. ${item.refusal}`, result);
}

function named({ body, link, table }) {
  return `${body.board ? `Board ${body.board}` : "Who sat where"}${link === LINK ? "" : ` at table ${table}`}`;
}

function drawDelivery() {
  const items = outbox.items();
  const late = items.filter((item) => item.delayed && !item.refusal).map(named);
  const lines = items.filter((item) => item.refusal).map(refusal);
  if (tooLate.length) lines.push(element("p", "", `${tooLate.map(named).join(", ")} came too late to count. The director has the result, and will decide.`));
  if (late.length) lines.push(element("p", "", `Not sent yet: ${late.join(", ")}. Keep this page open, and it will keep trying.`));
  else if (!inContact) lines.push(element("p", "", "No connection. Carry on: results are sent when it is back."));
  fill($("#delivery"), lines);
}

let drawn = null;

function draw() {
  if (!state.entry) state.round = Math.max(1, Math.min(state.round, view.rounds.length));
  const screen = state.entry?.step ?? (view.final || !shownRound() ? "closed" : "round");
  for (const section of document.querySelectorAll("[data-screen]")) section.hidden = section.dataset.screen !== screen;
  $("#board").hidden = !state.entry;
  const holds = screen === "closed" ? [] : (shownRound()?.holds ?? []);
  show("holds", ...holds.map((hold) => element("p", "notice hold", hold)));
  $("#holds").hidden = !holds.length;
  show("table", `Table ${view.table}`);
  show("title", view.title);
  show("closed", view.final ? "The result is final. For a correction, please see the director." : "This table is not in the movement. Please see the director.");
  if (state.entry) drawEntry(state.entry);
  else if (screen === "round") drawRound();
  drawDelivery();
  remember();
  const place = `${screen} ${state.round}`;
  if (drawn && drawn !== place) arrive(screen);
  drawn = place;
}

let settling;

// The second half of a double tap must not press whatever the next screen has in the same place.
function arrive(screen) {
  $("main").classList.add("settling");
  clearTimeout(settling);
  settling = setTimeout(() => $("main").classList.remove("settling"), SETTLING_MS);
  $(`[data-screen="${screen}"] h1`).focus({ preventScroll: true });
  scrollTo(0, 0);
}

// What the keys do

const change = (fields) => Object.assign(state.entry, fields);
const stepBy = (steps) => change({ step: STEPS[STEPS.indexOf(state.entry.step) + steps] });

// At teams, pairs that sit the wrong way spoil the match, so North is asked before the round's first result.
function firstStep(round, board) {
  if (isEntered(round, board)) return "again";
  const unasked = seated(round)[0] === round.ns && !round.boards.some((each) => isEntered(round, each));
  return round.ns.noun === "Team" && unasked ? "seats" : "contract";
}

const ACTIONS = {
  earlier: () => state.round--,
  later: () => state.round++,
  move() {
    state.movingAfter = state.round;
    arrive("round");
  },
  switch() {
    const pairs = seated(shownRound()).reverse().map((pair) => pair.id);
    outbox.post({ key: newKey(), link: LINK, path: "seats", table: view.table, body: { round: state.round, pairs } });
  },
  open(number) {
    const board = shownRound().boards.find((each) => each.number === Number(number));
    // The result is these pairs', whatever the movement says by the time that it reaches the station.
    state.entry = { board, pairs: seated(shownRound()), key: newKey(), step: firstStep(shownRound(), board) };
  },
  seat(id) {
    if (Number(id) === state.entry.pairs[0].id) return change({ step: "contract" });
    state.entry = null;
    ACTIONS.switch();
  },
  next: () => stepBy(1),
  back() {
    if (["again", "seats", "contract"].includes(state.entry.step)) state.entry = null;
    else if (state.entry.passed) ACTIONS.disagree();
    else stepBy(-1);
  },
  pass: () => change({ passed: true, step: "score" }),
  skip: () => change({ suit: null, rank: null, step: "tricks" }),
  tricks: (tricks) => change({ tricks: Number(tricks), step: "score" }),
  disagree: () => change({ passed: false, step: "contract" }),
  send() {
    const { entry, round } = state;
    const body = { round, board: entry.board.number, result: words.notation(entry), pairs: entry.pairs?.map((pair) => pair.id) };
    state.entry = null;
    outbox.post({ key: entry.key, link: LINK, table: view.table, body });
    for (const name of ["contract", "details", "score"]) {
      document.querySelectorAll(`[data-show="${name}"]`).forEach((shown) => shown.replaceChildren());
    }
  },
};

let lastTap = { button: null, at: 0 };

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button || button.closest("[hidden]")) return;
  // Some keys turn on and off, and a double tap would leave them as they were.
  if (button === lastTap.button && event.timeStamp - lastTap.at < SETTLING_MS) return;
  lastTap = { button, at: event.timeStamp };
  const { field, do: action } = button.dataset;
  if (field) change({ [field]: field === "double" && state.entry.double === button.value ? null : button.value });
  else ACTIONS[action](button.value);
  draw();
});

document.addEventListener("outbox", ({ detail: delivered }) => {
  if (delivered?.tooLate) tooLate.push(delivered);
  else if (delivered) justDelivered.push(delivered);
  draw();
});

function takeView(latest) {
  const called = latest.clock?.round > (view.clock?.round ?? 0);
  [view, justDelivered] = [latest, []];
  setClock(view.clock);
  if (state.entry) {
    // The director may have marked the board otherwise, or another phone may have said who sat where.
    const pairs = shownRound() ? seated(shownRound()) : [];
    if (state.entry.pairs?.every(({ id }) => pairs.some((pair) => pair?.id === id))) state.entry.pairs = pairs;
    state.entry.board = shownRound()?.boards.find((board) => board.number === state.entry.board.number) ?? state.entry.board;
  } else if (called && shownRound() && isOver(shownRound())) {
    state.round = Math.max(state.round, view.clock.round);
  }
  draw();
}

function takeContact(answering) {
  inContact = answering;
  if (answering) outbox.deliver();
  drawDelivery();
}

takeView(view);
outbox.deliver();
follow(`${LINK}/events`, takeView, takeContact);
