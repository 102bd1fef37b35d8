// Offers names under a field with data-completions="ADDRESS". Enter or a click takes the marked one, and Tab
// keeps what was typed, so that a guest is never turned into a member with a similar name.
// The field then receives "change" and "completed". Another such field in its form is the partner.

import { fetchText } from "./live.js";

const list = Object.assign(document.createElement("ul"), { id: "completions", role: "listbox" });
let latest = 0;
let pending = null;
let steered = false; // The arrow keys have been used, so Tab takes the marked name too.

const completing = (event) => (event.target.matches?.("[data-completions]") ? event.target : null);
const marked = () => (list.isConnected ? list.querySelector("[aria-selected=true]") : null);

function close(field) {
  latest++;
  list.remove();
  field.ariaExpanded = "false";
  field.removeAttribute("aria-activedescendant");
}

function mark(field, option) {
  for (const each of list.children) each.ariaSelected = String(each === option);
  field.setAttribute("aria-activedescendant", option.id);
}

function option({ text, hint }, index) {
  const item = Object.assign(document.createElement("li"), { id: `completion-${index}`, role: "option" });
  item.dataset.text = text;
  item.append(text, " ", Object.assign(document.createElement("small"), { textContent: hint }));
  return item;
}

async function fetchAndShow(field) {
  const turn = ++latest;
  const partner = Array.from(field.form.querySelectorAll("[data-completions]")).find((other) => other !== field);
  const query = new URLSearchParams({ typed: field.value, partner: partner?.value ?? "" });
  const { text } = await fetchText(`${field.dataset.completions}?${query}`);
  if (turn !== latest) return;
  const offers = JSON.parse(text || "[]");
  if (!offers.length) return close(field);
  steered = false;
  list.replaceChildren(...offers.map(option));
  field.after(list);
  field.ariaExpanded = "true";
  field.setAttribute("aria-controls", list.id);
  mark(field, list.firstChild);
  list.scrollIntoView({ block: "nearest" });
}

function offer(field) {
  const mine = (pending = fetchAndShow(field).finally(() => pending === mine && (pending = null)));
}

function take(field, chosen) {
  if (chosen) field.value = chosen.dataset.text;
  close(field);
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

function finish(field, chosen) {
  take(field, chosen);
  field.dispatchEvent(new Event("completed", { bubbles: true }));
}

// A quick typist's Enter comes before the offers do. It waits for them, and so do the keys typed after it.
let held = null;

async function enter(field) {
  held = [];
  while (pending) await pending;
  const keys = held;
  held = null;
  if (document.activeElement !== field) return;
  finish(field, marked());
  for (const [index, key] of keys.entries()) {
    const next = document.activeElement;
    if (next === field || !next.matches("[data-completions]")) return;
    if (key === "Enter") {
      enter(next);
      held?.push(...keys.slice(index + 1));
      if (held) return;
    } else {
      next.setRangeText(key, next.selectionStart, next.selectionEnd, "end");
      next.dispatchEvent(new Event("input", { bubbles: true }));
    }
  }
}

document.addEventListener("keydown", (event) => {
  const field = completing(event);
  if (!field || event.isComposing) return;
  const now = marked();
  if (held && (event.key === "Enter" || event.key.length === 1)) held.push(event.key);
  else if (held && event.key === "Backspace") held.pop();
  else if (event.key === "Enter") enter(field);
  else if (event.key === "Escape") close(field);
  else if (now && event.key === "ArrowDown") mark(field, now.nextSibling ?? now), (steered = true);
  else if (now && event.key === "ArrowUp") mark(field, now.previousSibling ?? now), (steered = true);
  else return event.key === "Tab" && now && steered && take(field, now);
  event.preventDefault();
});

document.addEventListener("input", (event) => completing(event) && offer(event.target));
document.addEventListener("focusin", (event) => completing(event)?.value === "" && offer(event.target));
document.addEventListener("focusout", (event) => completing(event) && close(event.target));

list.addEventListener("mousedown", (event) => event.preventDefault()); // Keeps the keyboard in the field.
list.addEventListener("click", (event) => {
  event.preventDefault();
  const chosen = event.target.closest("li");
  if (chosen) finish(list.previousElementSibling, chosen);
});
