// Sends every POST form in the background, so that a refusal appears beside the form and loses nothing.
//
// On a form or its button: data-confirm="Question?" asks first. On a form: data-quiet leaves the page as it
// is, and data-reset empties the form. A form receives a "settled" event once it may be sent again. A field
// with data-submit sends its form whenever it is changed. A hidden field with data-was="NAME" keeps what was
// last saved from the field of that name, so that the station can tell what has been changed since.

import { newKey } from "./keys.js";
import { refresh } from "./live.js";
import { OPEN, showSheet } from "./sheets.js";

export const NO_ANSWER = "The station did not answer. Check that it is running, then try again.";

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
  showSheet(form.closest(`[popover]:not(${OPEN})`)); // Asking a question has closed the sheet.
  element.scrollIntoView({ block: "nearest" });
}

/** Resolves to what was typed ("" if nothing was asked for), or to null if the person cancels. */
function ask(question, { wantsText = false, yes = "Yes" } = {}) {
  const dialog = document.getElementById("ask");
  const input = dialog.querySelector("input");
  dialog.querySelector("p").innerText = question; // Keeps its line breaks.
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
    return { error: NO_ANSWER };
  }
}

/** Posts, and puts the station's questions: whether to go on, and why. Resolves to the reply, or to null on Cancel. */
export async function request(form, url, body, yes = "Go on") {
  const reply = await post(form, url, body);
  if (!reply.agree && !reply.needs_reason) return reply;
  const answer = await ask(reply.error, reply.agree ? { yes } : { wantsText: true, yes: "Save" });
  if (answer === null) return null;
  if (reply.agree) body.set("agreed", reply.agree);
  else body.set("reason", answer);
  return request(form, url, body, yes);
}

function rememberSaved(form, body) {
  for (const name of new Set(body.keys())) {
    const copies = form.querySelectorAll(`[data-was="${CSS.escape(name)}"]`);
    copies.forEach((copy, place) => (copy.value = body.getAll(name)[place]));
  }
}

async function send(form, button) {
  const url = button?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.pathname;
  const body = new FormData(form, button);
  const question = button?.dataset.confirm ?? form.dataset.confirm;
  if (question && (await ask(question, { yes: button?.textContent.trim() })) === null) return;
  const reply = await request(form, url, body, button?.textContent.trim());
  if (!reply) return;
  showError(form, reply.error ?? "");
  if (reply.error) return;
  rememberSaved(form, body);
  await finish(form, reply);
}

async function finish(form, reply) {
  if ("reset" in form.dataset) form.reset();
  if (reply.go) {
    sessionStorage.setItem("toast", reply.message ?? "");
    location.assign(reply.go);
    return;
  }
  if (!("quiet" in form.dataset)) await refresh({ after: form });
  toast(reply.message);
}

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
  form.dispatchEvent(new Event("settled"));
});

/** Calls `submit` now or, if the form is on its way, once it has been answered. Until then it has data-unsent. */
export function whenFree(form, submit) {
  const busy = form.toggleAttribute("data-unsent", form.ariaBusy === "true");
  if (busy) form.addEventListener("settled", () => whenFree(form, submit), { once: true });
  else submit();
}

addEventListener("beforeunload", (event) => document.querySelector("[data-unsent]") && event.preventDefault());

// By the second half of a double click, the next finding's Accept or the next round's Start may be in its place.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form[method] button:not(.repeats)")) event.preventDefault();
});

document.addEventListener("change", (event) => {
  const { form } = event.target;
  if (event.target.matches("[data-submit]") && !form.matches("[data-unsent]")) whenFree(form, () => form.requestSubmit());
});

document.querySelector("#ask [value=no]")?.addEventListener("click", (event) => event.target.closest("dialog").close());
toast(sessionStorage.getItem("toast"));
sessionStorage.removeItem("toast");
