// Pages through a ranking that is too long for the screen, unless somebody is scrolling it themselves.

let touched = false;
for (const name of ["wheel", "touchstart", "keydown"]) addEventListener(name, () => (touched = true), { passive: true });

setInterval(() => {
  if (touched) return;
  const atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 4;
  scrollTo({ top: atEnd ? 0 : scrollY + 0.6 * innerHeight, behavior: "smooth" });
}, 8000);
