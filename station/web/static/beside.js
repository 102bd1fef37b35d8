// Takes a page of `station watch` to the findings of each new session as it is picked up.

const newest = () => document.getElementById("beside").dataset.newest;
const known = location.pathname === "/" ? "" : newest();

function follow() {
  if (newest() !== known) location.replace(newest());
}

follow();
document.addEventListener("refreshed", follow);
