// Sends a picture as soon as it is taken, and empties the field so that the next may have the same name.

for (const input of document.querySelectorAll("[data-picture]")) {
  const form = input.form;
  const others = Array.from(form.querySelectorAll("[data-picture]")).filter((other) => other !== input);
  input.addEventListener("change", () => {
    if (!input.files.length) return;
    // The form's data is gathered at once, and only the field that holds the picture may be in it.
    others.forEach((other) => (other.disabled = true));
    form.classList.add("has-picture");
    form.requestSubmit(form.querySelector("[value=picture]"));
    others.forEach((other) => (other.disabled = false));
    input.value = "";
  });
  for (const ending of ["done", "refused"]) form.addEventListener(ending, () => form.classList.remove("has-picture"));
}
