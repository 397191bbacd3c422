const holders = new Map();
const keysOf = (element) => element.dataset.keys.split(" ");
for (const element of document.querySelectorAll("[data-keys]")) {
  for (const key of keysOf(element)) {
    if (!holders.has(key)) holders.set(key, []);
    holders.get(key).push(element);
  }
}

let lit = [];
function light(event) {
  const source = event.target.closest("[data-keys]");
  for (const element of lit) element.classList.remove("lit");
  lit = [];
  if (!source) return;
  const pane = source.closest("section");
  // A row lights its event and its dates, but not the other rows that share those dates.
  lit = keysOf(source)
    .flatMap((key) => holders.get(key))
    .filter((element) => pane.id === "text" || element === source || !pane.contains(element));
  for (const element of lit) element.classList.add("lit");
  reveal(lit.find((element) => element.offsetParent && !pane.contains(element)));
}

// scrollIntoView would also scroll the notebook around the frame.
function reveal(element) {
  if (!element) return;
  const pane = element.closest("section");
  const box = element.getBoundingClientRect();
  const view = pane.getBoundingClientRect();
  if (box.top < view.top || box.bottom > view.bottom) {
    pane.scrollTop += box.top - view.top - view.height / 3;
  }
}

document.addEventListener("mouseover", light);
document.addEventListener("focusin", light);
