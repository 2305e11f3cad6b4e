// The list of corrections and praise, kept in step with their places in the essay.

const list = document.getElementById("remarks"), manuscript = document.getElementById("manuscript");
const lines = () => [...list.querySelectorAll("li")].filter((line) => !line.closest("details:not([open])"));

export const currentLine = () => document.activeElement.closest("#remarks li");

// Whether there was a line to go to.
export function step(by) {
  const all = lines(), at = all.indexOf(currentLine()), line = all[at < 0 && by < 0 ? all.length - 1 : at + by];
  line?.focus();
  return Boolean(line);
}

// Run `redraw`, and put the focus back on the same line.
export function keepingFocus(redraw) {
  const before = currentLine(), at = lines().indexOf(before);
  redraw();
  if (!before || before.isConnected) return;
  const all = lines(), same = all.find(({ dataset }) => dataset.start === before.dataset.start && dataset.end === before.dataset.end);
  (same ?? all[Math.min(at, all.length - 1)] ?? document.getElementById("mark")).focus();
}

function placesOf({ dataset: { edit, start, end } }) {
  if (edit) return [...manuscript.querySelectorAll(`[data-edit="${edit}"]`)];
  return [...manuscript.querySelectorAll("[data-start]")].filter((stretch) => {
    const first = Number(stretch.dataset.start);
    return first >= start && first + [...stretch.textContent].length <= end;
  });
}

document.addEventListener("focusin", () => {
  for (const place of manuscript.querySelectorAll(".current")) place.classList.remove("current");
  const places = currentLine() ? placesOf(currentLine()) : [];
  for (const place of places) place.classList.add("current");
  places[0]?.scrollIntoView({ block: "nearest" });
});

for (const type of ["click", "keydown"]) {
  manuscript.addEventListener(type, (event) => {
    const edit = event.target.closest("[data-edit]");
    const chosen = type === "click" ? getSelection().isCollapsed : ["Enter", " "].includes(event.key);
    if (edit && chosen) list.querySelector(`[data-edit="${edit.dataset.edit}"]`).focus();
  });
}
