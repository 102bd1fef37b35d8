// Hides what a ticket opened, as soon as the ticket is closed or runs out, or the director signs out.
// A page that is reached with Back or Forward is hidden too: whoever pressed it may not be the one who asked.

const CHECK_MS = 2000;

const banner = document.getElementById("ticket");
const deadline = Date.now() + 1000 * Number(banner.dataset.seconds);
let closed = false;

function close() {
  closed = true;
  const address = new URL(location);
  address.searchParams.delete("show");
  history.replaceState(null, "", address);
  banner.hidden = true;
  for (const part of document.querySelectorAll("main [data-live]")) part.replaceChildren();
  // A result that is half typed, or on its way, is not thrown away for this.
  const typing = document.activeElement?.matches("input") && document.activeElement.value;
  if (!typing && !document.querySelector("[data-unsent], form[aria-busy=true]")) location.reload();
}

async function check() {
  if (closed || Date.now() >= deadline) return close();
  const reply = await fetch(banner.dataset.address).catch(() => null);
  if (reply && !(reply.ok && (await reply.json()).open)) close();
}

if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") close();
addEventListener("pagehide", () => (document.body.hidden = true));
addEventListener("pageshow", (event) => event.persisted && close());
banner.querySelector("form").addEventListener("settled", close);
document.addEventListener("visibilitychange", check);
setInterval(check, CHECK_MS);
