// The station opens its own browser at /sign-in#CODE. What follows the # is never sent, nor kept in the history.

import "./forms.js";

if (location.hash) {
  const form = document.getElementById("sign-in");
  form.elements.code.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  form.requestSubmit();
}
