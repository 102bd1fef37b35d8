// Fills the upload form's list with Bridgewebs' events for the day, leaving what has been typed in place.

import { request, showError, toast } from "./forms.js";

document.addEventListener("click", async (click) => {
  const button = click.target.closest("[data-events-from]");
  if (!button || button.form.ariaBusy === "true") return;
  const { form } = button;
  form.ariaBusy = "true";
  const reply = await request(form, button.dataset.eventsFrom, new FormData(form));
  form.ariaBusy = "false";
  showError(form, reply.error ?? "");
  if (reply.error) return;
  const list = form.elements.event;
  list.querySelector("optgroup")?.remove();
  if (!reply.events.length) return toast("Bridgewebs has no event on that day yet.");
  const group = Object.assign(document.createElement("optgroup"), { label: "On Bridgewebs that day" });
  group.append(...reply.events.map(([id, title]) => new Option(title, id)));
  list.append(group);
  form.dataset.edited = "true"; // Or the next refresh would empty the list.
  list.focus();
  toast("The day's events are now under “Send to”.");
});
