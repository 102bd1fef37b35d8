// Sends a picture as soon as it is taken, and empties the field so that the next may have the same name.

import { whenFree } from "./forms.js";

function send(input) {
  if (!input.files.length) return;
  const { form } = input;
  // The form's data is gathered at once, and only the field that holds the picture may be in it.
  const others = Array.from(form.querySelectorAll("[data-picture]")).filter((other) => other !== input);
  others.forEach((other) => (other.disabled = true));
  form.requestSubmit(form.querySelector("[value=picture]"));
  others.forEach((other) => (other.disabled = false));
  input.value = "";
  form.classList.add("has-picture");
}

for (const input of document.querySelectorAll("[data-picture]")) {
  input.addEventListener("change", () => whenFree(input.form, () => send(input)));
  input.form.addEventListener("settled", () => input.form.classList.remove("has-picture"));
}
