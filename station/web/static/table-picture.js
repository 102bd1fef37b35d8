// A table photographs a board. The station replies with each next step, which holds this picture's cards. They
// are never in an address or in storage, and leave the screen once they are sent or have been left alone.

const PATIENCE_MS = 150_000;
const $ = (selector) => document.querySelector(selector);

let picture = null;
let staleAt = Infinity;

function show({ step = "", sent = false, problem = "" }) {
  $("#draft").innerHTML = step;
  $("#ask").hidden = Boolean(step) || sent;
  $("#thanks").hidden = !sent;
  $("#camera").hidden = sent;
  $("#camera").classList.toggle("primary", !step);
  $("#camera span").textContent = step || problem ? "Take it again" : "Take the picture";
  $("#leave").textContent = sent ? "Back to the table" : "Not now";
  $("#leave").className = sent ? "button primary" : "button quiet";
  staleAt = step ? Date.now() + 1000 * document.body.dataset.seconds : Infinity;
  tell(problem);
}

function tell(problem) {
  Object.assign($("#problem"), { textContent: problem, hidden: !problem });
  scrollTo(0, 0);
}

/** Resolves to the station's reply, in which `again` says that sending the same thing again may work. */
async function post(address, body) {
  $("main").ariaBusy = "true";
  try {
    const reply = await fetch(address, { method: "POST", body, signal: AbortSignal.timeout?.(PATIENCE_MS) });
    return { ...(await reply.json()), again: reply.status === 429 };
  } catch {
    return { error: "The station did not answer. Check the phone's Wi-Fi, then try again.", again: true };
  } finally {
    $("main").ariaBusy = "false";
  }
}

const proceed = ({ step }) => show(step ? { step } : { sent: true });

async function sendPicture() {
  show({});
  [$("#working").hidden, $("#resend").hidden] = [false, true];
  const reply = await post(location.pathname, picture);
  [$("#working").hidden, $("#resend").hidden] = [true, !reply.again];
  if (!reply.again) picture = null;
  if (reply.error) show({ problem: reply.error });
  else proceed(reply);
}

async function work(address, fix) {
  if ($("main").ariaBusy === "true") return;
  const reply = await post(address, new URLSearchParams({ fix }));
  if (reply.error) tell(reply.error);
  else proceed(reply);
}

$("#camera input").addEventListener("change", ({ target }) => {
  [picture] = target.files;
  target.value = "";
  if (picture) sendPicture();
});
$("#resend").addEventListener("click", sendPicture);

document.addEventListener("submit", (event) => {
  event.preventDefault();
  work(event.target.getAttribute("action"), event.submitter.value);
});

for (const name of ["click", "keydown"]) {
  document.addEventListener(name, ({ target, key, detail }) => {
    const hand = target.closest("[data-north]");
    if (hand && (key === "Enter" || detail < 2 && !key)) work(hand.closest("svg").dataset.address, `north ${hand.dataset.north}`);
  });
}

// By the second half of a double tap, another card has taken the place of the one that was meant.
document.addEventListener("click", (event) => event.detail > 1 && event.target.closest("#draft button") && event.preventDefault());

addEventListener("pagehide", () => $("#draft").hasChildNodes() && show({}));
setInterval(() => Date.now() > staleAt && show({ problem: "The picture was left too long." }), 1000);
