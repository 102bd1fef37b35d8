// The correction step (templates/_corrections.html). Tapping a card opens the sheet of what can be done to it.

import { hideSheet, showSheet } from "./sheets.js";

document.addEventListener("click", (event) => {
  const sheet = event.target.closest(".corrections")?.querySelector(".card-sheet");
  if (!sheet) return;
  if (event.target.closest("[data-close], [data-fix]")) hideSheet(sheet);
  const { card, label } = event.target.closest("[data-card]")?.dataset ?? {};
  if (!card) return;
  sheet.querySelector("h2").textContent = label;
  for (const button of sheet.querySelectorAll("[data-fix]")) {
    button.value = button.dataset.fix.replace("{}", card);
    button.hidden = card.endsWith(` ${button.dataset.seat}`);
  }
  showSheet(sheet);
});
