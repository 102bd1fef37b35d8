// The Pairs page: saves a row when one of its names changes, goes on to the next field, and ticks pairs in.

import { whenFree } from "./forms.js";

const rows = () => Array.from(document.querySelectorAll(".pair-row"));
const fields = (root) => Array.from(root.querySelectorAll("[data-completions]"));
const saved = (row) => Array.from(row.querySelectorAll("[data-was]"), (copy) => copy.value);
const texts = (row) => fields(row).map((field) => field.value);
const isSaved = (row) => String(texts(row)) === String(saved(row));
const players = (tick) => JSON.parse(tick.value);
const rowOf = (tick) => rows().find((row) => players(tick).every((text) => texts(row).includes(text)));

const sent = new WeakMap();
let from = 0; // A tick fills the first empty row from the one that was last used.

function save(row) {
  if (row.matches("[data-unsent]")) return;
  whenFree(row, () => {
    row.querySelector(".form-error")?.remove();
    if (isSaved(row)) return delete row.dataset.edited;
    sent.set(row, texts(row));
    row.requestSubmit();
  });
}

function settle(row) {
  if (row.querySelector(".form-error:not([hidden])")) return;
  // What was sent and not saved was queried, and the director pressed Cancel.
  fields(row).forEach((field, place) => field.value === sent.get(row)?.[place] && (field.value = saved(row)[place]));
  if (isSaved(row)) delete row.dataset.edited; // The page may now show it as the station spells it.
}

function nextRow() {
  const all = rows();
  return [...all.slice(from), ...all].find((row) => texts(row).every((text) => !text));
}

function showTicks() {
  const next = nextRow();
  const seated = new Set(rows().flatMap(texts));
  const ticks = document.querySelectorAll(".usual-pairs [type=checkbox]");
  for (const row of rows()) row.classList.toggle("next", row === next && ticks.length > 0);
  for (const tick of ticks) {
    const row = rowOf(tick);
    tick.checked = Boolean(row);
    tick.disabled = !row && (!next || players(tick).some((text) => seated.has(text)));
    tick.parentElement.querySelector("b").textContent = row?.dataset.pair ?? "";
  }
  const note = document.getElementById("next-pair");
  if (note) note.textContent = next ? `The next tick is pair ${next.dataset.pair}.` : "Every pair has a name.";
}

function onTick(tick) {
  const row = tick.checked ? nextRow() : rowOf(tick);
  fields(row).forEach((field, place) => (field.value = (tick.checked && players(tick)[place]) || ""));
  from = rows().indexOf(row);
  save(row);
}

document.addEventListener("change", ({ target }) => {
  const row = target.closest(".pair-row");
  if (row) save(row);
  else if (target.matches(".usual-pairs [type=checkbox]")) onTick(target);
  showTicks();
});

document.addEventListener("settled", ({ target }) => target.matches(".pair-row") && (settle(target), showTicks()), true);

document.addEventListener("completed", ({ target }) => {
  const all = fields(document).filter((field) => !field.closest("[hidden]"));
  const next = all[all.indexOf(target) + 1];
  if (!next) return target.blur();
  next.focus();
  next.select();
});

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-add-player]")) return;
  const spare = fields(target.form).pop();
  spare.parentElement.hidden = false;
  spare.focus();
});

document.addEventListener("focusin", ({ target }) => {
  if (!target.form?.matches(".pair-row")) return;
  from = rows().indexOf(target.form);
  showTicks();
});

document.getElementById("tick-all")?.addEventListener("click", () => {
  for (const tick of document.querySelectorAll("#last-time [type=checkbox]:not(:checked)")) tick.click();
});

document.addEventListener("refreshed", showTicks);
showTicks();
