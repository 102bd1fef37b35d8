// Sends every POST form in the background, so that a refusal appears beside the form and loses nothing.
//
// On a form or its button: data-confirm="Question?" asks first. On a form: data-quiet leaves the page as it
// is, and data-reset empties the form. A form then receives a "done" or a "refused" event. A field
// with data-submit sends its form whenever it is changed.

import { refresh } from "./live.js";

export function newKey() {
  // randomUUID needs HTTPS, which a hall's network does not have.
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (b) => b.toString(16).padStart(2, "0")).join("");
}

let toastTimer;

export function toast(message) {
  const element = document.getElementById("toast");
  if (!message || !element) return;
  element.textContent = message;
  element.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), 4000 + 40 * message.length);
}

export function showError(form, message) {
  let element = form.querySelector(".form-error");
  if (!element) {
    element = Object.assign(document.createElement("p"), { className: "form-error", role: "alert" });
    form.append(element);
  }
  element.textContent = message;
  element.hidden = !message;
  if (!message) return;
  form.closest("[popover]:not(:popover-open)")?.showPopover(); // Asking a question has closed the sheet.
  element.scrollIntoView({ block: "nearest" });
}

/** Resolves to what was typed ("" if nothing was asked for), or to null if the person cancels. */
function ask(question, { wantsText = false, yes = "Yes" } = {}) {
  const dialog = document.getElementById("ask");
  const input = dialog.querySelector("input");
  dialog.querySelector("p").textContent = question;
  dialog.querySelector("[value=yes]").textContent = yes;
  Object.assign(input, { hidden: !wantsText, required: wantsText, value: "" });
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes" ? input.value : null);
  });
}

// A form keeps its key until the station has answered, so sending it again after a lost reply repeats nothing.
// Nor does sending it again while the next page loads.
const unanswered = new WeakMap();

async function post(form, url, body) {
  const content = url + new URLSearchParams(Array.from(body, ([name, value]) => [name, value.name ?? value]));
  if (unanswered.get(form)?.content !== content) unanswered.set(form, { content, key: newKey() });
  const headers = { "Idempotency-Key": unanswered.get(form).key };
  try {
    const reply = await (await fetch(url, { method: "POST", body, headers })).json();
    if (!reply.go) unanswered.delete(form);
    return reply;
  } catch {
    return { error: "The station did not answer. Check that it is running, then try again." };
  }
}

async function send(form, button) {
  const url = button?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.pathname;
  const body = new FormData(form, button);
  const question = button?.dataset.confirm ?? form.dataset.confirm;
  if (question && (await ask(question, { yes: button?.textContent.trim() })) === null) return;
  let reply = await post(form, url, body);
  if (reply.needs_reason) {
    const reason = await ask(reply.error, { wantsText: true, yes: "Save" });
    if (reason === null) return;
    body.set("reason", reason);
    reply = await post(form, url, body);
  }
  showError(form, reply.error ?? "");
  if (reply.error) form.dispatchEvent(new Event("refused"));
  else await finish(form, reply);
}

async function finish(form, reply) {
  if ("reset" in form.dataset) form.reset();
  form.dispatchEvent(new CustomEvent("done", { detail: reply }));
  if (reply.go) {
    sessionStorage.setItem("toast", reply.message ?? "");
    location.assign(reply.go);
    return;
  }
  if (!("quiet" in form.dataset)) await refresh({ after: form });
  toast(reply.message);
}

const changedMeanwhile = new WeakSet();

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  try {
    await send(form, event.submitter);
  } finally {
    form.ariaBusy = "false";
  }
  if (changedMeanwhile.delete(form) && form.isConnected) form.requestSubmit();
});

// By the second half of a double click, the next finding's Accept or the next round's Start may be in its place.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form[method] button:not(.repeats)")) event.preventDefault();
});

document.addEventListener("change", (event) => {
  if (!event.target.matches("[data-submit]")) return;
  if (event.target.form.ariaBusy === "true") changedMeanwhile.add(event.target.form);
  else event.target.form.requestSubmit();
});

document.querySelector("#ask [value=no]")?.addEventListener("click", (event) => event.target.closest("dialog").close());
toast(sessionStorage.getItem("toast"));
sessionStorage.removeItem("toast");
