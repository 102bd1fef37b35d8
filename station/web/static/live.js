// Keeps a page up to date. When the station says that something has changed, the page is fetched again and
// each element with data-live and an id is replaced, unless somebody is in the middle of using it.
// An element with data-poll asks for the same every two seconds, for progress that is not a stored fact.

import { listen } from "./events.js";
import { hideSheet, OPEN } from "./sheets.js";

const PAUSE_MS = 700;
const AIM_MS = 3000;
const PATIENCE_MS = 15000;
const PUT_AWAY = `[popover]:not(${OPEN}), details:not([open])`;

// The button that the pointer has just reached. It must not be swapped for another on the way to a click.
let aim = null;
for (const name of ["pointermove", "pointerdown"]) {
  document.addEventListener(name, (event) => (aim = { button: event.target.closest?.("button"), at: Date.now() }));
}
document.addEventListener("click", () => (aim = null));

function inUse(element, finished) {
  const forms = Array.from(element.querySelectorAll("form")).filter((form) => form !== finished);
  if (forms.some((form) => form.ariaBusy === "true")) return true;
  const sheet = element.querySelector(OPEN);
  if (finished) return finished.matches("[data-unsent]") || Boolean(sheet && !sheet.contains(finished));
  return Boolean(
    sheet ||
      element.querySelector(":is(input, select, textarea):focus") ||
      forms.some((form) => form.dataset.edited && !form.closest(PUT_AWAY)) ||
      (aim && element.contains(aim.button) && Date.now() - aim.at < AIM_MS),
  );
}

/** What a control does. Every Accept looks alike, so what its form would send is part of that. */
function purpose(control) {
  const hidden = Array.from(control.form?.querySelectorAll("[type=hidden]") ?? [], (field) => field.value);
  return [control.form?.getAttribute("action"), ...hidden, control.matches("input, select") ? control.name : control.outerHTML].join();
}

function replace(old, fresh, finished) {
  for (const details of old.querySelectorAll("details[id][open]")) {
    if (!details.contains(finished)) fresh.querySelector(`#${CSS.escape(details.id)}`)?.setAttribute("open", "");
  }
  hideSheet(old.querySelector(OPEN)); // Gives the keyboard back to the button that opened it.
  const focused = old.contains(document.activeElement) && purpose(document.activeElement);
  old.replaceWith(fresh);
  const controls = Array.from(fresh.querySelectorAll("a, button, summary, input, select"));
  if (focused) controls.find((control) => purpose(control) === focused)?.focus({ preventScroll: true });
}

const served = new WeakMap();
const remember = (root) => root.querySelectorAll("[data-live]").forEach((e) => served.set(e, e.outerHTML));
let latest = 0;
let shown = 0;
let newest = null;
let deferred = false;

/** The text is empty unless all went well, and there is no status if the station did not answer in time. */
export async function fetchText(url) {
  try {
    const reply = await fetch(url, { signal: AbortSignal.timeout?.(PATIENCE_MS) });
    return { status: reply.status, text: reply.ok ? await reply.text() : "" };
  } catch {
    return { text: "" };
  }
}

/** Resolves once the page is up to date, even if a later refresh has overtaken this one. */
export function refresh({ after = null } = {}) {
  return (newest = fetchAndReplace(++latest, after));
}

async function fetchAndReplace(turn, after) {
  const { status, text } = await fetchText(location.href);
  if (turn !== latest && !after) return newest;
  if (turn < shown) return refresh({ after });
  document.getElementById("signed-out").hidden = status !== 401;
  deferred ||= !status;
  if (!text) return;
  shown = turn;
  listenAgain?.();
  const fresh = new DOMParser().parseFromString(text, "text/html");
  remember(fresh);
  deferred = false;
  for (const old of document.querySelectorAll("[data-live]")) {
    const element = fresh.getElementById(old.id);
    if (!element || (served.get(old) === served.get(element) && !old.contains(after))) continue;
    if (inUse(old, old.contains(after) ? after : null)) deferred = true;
    else replace(old, element, after);
  }
  document.dispatchEvent(new Event("refreshed"));
}

let wanted = false;
let running = false;

async function refreshSoon() {
  wanted = true;
  if (running) return;
  running = true;
  while (wanted) {
    wanted = false;
    await refresh();
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  running = false;
}

let seen = document.body.dataset.seq;
const { events } = document.body.dataset;

remember(document);
const listenAgain = !events ? null : listen(() => `${events}?after=${seen}`, {
  onData(_streams, id) {
    seen = id;
    refreshSoon();
  },
  onContact: (reached) => (document.getElementById("offline").hidden = reached),
  onError: () => (deferred = true), // A station that has been restarted knows its findings by other references.
});
document.addEventListener("input", (event) => event.target.form && (event.target.form.dataset.edited = "yes"));
setInterval(() => !document.hidden && (deferred || document.querySelector("[data-poll]")) && refreshSoon(), 2000);
