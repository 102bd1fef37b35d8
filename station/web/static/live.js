// Keeps a page up to date. When the station says that something has changed, the page is fetched again and
// each element with data-live and an id is replaced, unless somebody is in the middle of using it.
// An element with data-poll asks for the same every two seconds, for progress that is not a stored fact.

const PAUSE_MS = 700;

function inUse(element, finished) {
  const forms = Array.from(element.querySelectorAll("form")).filter((form) => form !== finished);
  const typing = element.contains(document.activeElement) && document.activeElement.matches("input, select, textarea");
  if (!finished && element.querySelector(":popover-open")) return true;
  return (typing && !finished) || forms.some((form) => form.ariaBusy === "true" || (form.dataset.edited && !finished));
}

function replace(old, fresh, finished) {
  for (const details of old.querySelectorAll("details[id][open]")) {
    if (!details.contains(finished)) fresh.querySelector(`#${CSS.escape(details.id)}`)?.setAttribute("open", "");
  }
  const stops = (root) => Array.from(root.querySelectorAll("a, button, summary, input, select"));
  const place = stops(old).indexOf(document.activeElement);
  old.replaceWith(fresh);
  // Keep the keyboard where it was, but never leave it on a button that now does something else.
  const successor = stops(fresh)[place];
  if (successor?.outerHTML === stops(old)[place]?.outerHTML) successor?.focus({ preventScroll: true });
}

const served = new WeakMap();
const remember = (root) => root.querySelectorAll("[data-live]").forEach((e) => served.set(e, e.outerHTML));
let latest = 0;
let deferred = false;

export async function refresh({ after = null } = {}) {
  const turn = ++latest;
  const reply = await fetch(location.href).catch(() => null);
  const text = reply?.ok ? await reply.text().catch(() => "") : "";
  if (!text || (turn !== latest && !after)) return;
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

let source = null;
let seen = document.body.dataset.seq;

// A browser allows six connections to one host, so a hidden tab gives its stream up.
function listen() {
  source?.close();
  if (document.hidden || !document.body.dataset.events) return;
  const offline = document.getElementById("offline");
  source = new EventSource(`${document.body.dataset.events}?after=${seen}`);
  source.onmessage = (event) => {
    seen = event.lastEventId;
    refreshSoon();
  };
  source.onopen = () => (offline.hidden = true);
  source.onerror = () => setTimeout(() => (offline.hidden = source.readyState === EventSource.OPEN), 2500);
}

remember(document);
listen();
document.addEventListener("visibilitychange", listen);
document.addEventListener("input", (event) => event.target.form && (event.target.form.dataset.edited = "yes"));
setInterval(() => !document.hidden && (deferred || document.querySelector("[data-poll]")) && refreshSoon(), 2000);
