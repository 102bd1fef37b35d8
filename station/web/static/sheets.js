// Opens and closes sheets, which are popovers. Before Safari 17, Firefox 125 and Chrome 114 there are none, and
// the class "open" stands in. There a bare :popover-open makes a query throw, and inside :is() it is passed over.

const NATIVE = "showPopover" in HTMLElement.prototype;

export const OPEN = ":is(:popover-open, [popover].open)";

export function showSheet(sheet) {
  if (NATIVE || !sheet) return sheet?.showPopover();
  hideSheet(document.querySelector(OPEN));
  sheet.classList.add("open");
  sheet.querySelector("[autofocus]")?.focus();
}

export function hideSheet(sheet) {
  if (NATIVE) sheet?.hidePopover();
  else sheet?.classList.remove("open");
}

if (!NATIVE) {
  document.addEventListener("keydown", (event) => event.key === "Escape" && hideSheet(document.querySelector(OPEN)));
  document.addEventListener("click", (event) => {
    const button = event.target.closest("[popovertarget]");
    const sheet = button && document.getElementById(button.getAttribute("popovertarget"));
    if (sheet) (sheet.matches(OPEN) ? hideSheet : showSheet)(sheet);
  });
}
