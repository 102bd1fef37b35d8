// Says that the station has stopped, since it cannot send another page to say so.

const form = document.getElementById("quit");

form.addEventListener("settled", () => {
  if (form.querySelector(".form-error:not([hidden])")) return;
  form.hidden = document.querySelector(".masthead").hidden = true;
  document.getElementById("stopped").hidden = false;
});
