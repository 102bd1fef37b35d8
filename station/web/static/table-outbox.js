// Results that East has confirmed, and reports of who sat where, kept on the phone until the station has them.
//
// Each is stored under its own idempotency key, so two tabs cannot overwrite each other's, and sending one
// twice does no harm. Any table's page sends them all, since a moving pair takes its phone along.

const PREFIX = "outbox:";
const RETRY_MS = 3000;
const PATIENCE_MS = 8000;
const REFUSALS_KEPT_MS = 12 * 3600 * 1000;

// For a browser that refuses to store anything. These last only while the page is open.
const unstored = new Map();

function stored() {
  try {
    return Object.keys(localStorage).filter((name) => name.startsWith(PREFIX)).map((name) => JSON.parse(localStorage[name]));
  } catch {
    return [];
  }
}

function keep(item) {
  try {
    localStorage.setItem(PREFIX + item.key, JSON.stringify(item));
    unstored.delete(item.key);
  } catch {
    unstored.set(item.key, item);
  }
}

function discard(item) {
  if (!unstored.delete(item.key)) localStorage.removeItem(PREFIX + item.key);
  announce();
}

function announce(delivered = null) {
  document.dispatchEvent(new CustomEvent("outbox", { detail: delivered }));
}

// Oldest first. The station takes whatever this page can have shown, so a `refusal` means that the link or the
// session is no longer good. Nobody can delete such a result: it is tried again whenever a page is opened.
export function items() {
  return [...stored(), ...unstored.values()].sort((one, other) => one.at - other.at);
}

export function post(item) {
  keep({ ...item, at: Math.max(Date.now(), ...items().map((each) => each.at + 1)) }); // The clock may have gone back.
  deliver();
}

// The station's answer, or null if there was none: a router's own page is not an answer.
async function send(item) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), PATIENCE_MS);
  try {
    const reply = await fetch(`${item.link}/${item.path ?? "results"}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", "Idempotency-Key": item.key },
      body: JSON.stringify(item.body),
      signal: giveUp.signal,
    });
    const answer = await reply.json();
    return answer.received || (answer.error && reply.status < 500 && reply.status !== 429) ? answer : null;
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

const due = () => items().filter((item) => !item.refusal);
let sending = false;

// One at a time and in order, so that a correction never overtakes the result that it corrects.
export async function deliver() {
  if (sending) return;
  sending = true;
  try {
    for (let item; (item = due()[0]); ) {
      const answer = await send(item);
      if (answer?.received) {
        announce({ ...item, tooLate: answer.too_late });
        discard(item);
        continue;
      }
      // Another tab may have delivered it meanwhile.
      const failed = due().filter((each) => !answer || each.key === item.key);
      failed.forEach((each) => keep({ ...each, delayed: true, refusal: answer?.error }));
      announce();
      if (!answer) break;
    }
  } finally {
    sending = false;
  }
}

for (const item of items().filter((each) => each.refusal)) {
  if (Date.now() - item.at > REFUSALS_KEPT_MS) discard(item);
  else keep({ ...item, refusal: undefined });
}
setInterval(deliver, RETRY_MS);
addEventListener("online", deliver);
addEventListener("storage", () => announce());
addEventListener("beforeunload", (event) => unstored.size && event.preventDefault());
document.addEventListener("visibilitychange", deliver);
