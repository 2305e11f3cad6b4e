// A mark's reason and confidence, shown under it when it is touched, clicked or reached by the keyboard.
const tip = Object.assign(document.createElement("div"), { id: "tip", role: "tooltip" });
let opened = null;

function closeTip() {
  opened?.removeAttribute("aria-expanded");
  opened?.removeAttribute("aria-describedby");
  opened = null;
  tip.remove();
}

function openTip(mark) {
  closeTip();
  const writing = mark.closest(".writing"), note = writing.querySelector(".edits").children[mark.dataset.edit];
  const frame = writing.getBoundingClientRect(), place = [...mark.getClientRects()].at(-1);
  tip.className = note.className;
  tip.replaceChildren(...note.cloneNode(true).children);
  writing.append(tip);
  tip.style.left = `${Math.max(0, Math.min(place.left - frame.left, frame.width - tip.offsetWidth))}px`;
  const below = place.bottom + tip.offsetHeight + 8 < innerHeight;
  tip.style.top = `${(below ? place.bottom + 6 : place.top - tip.offsetHeight - 18) - frame.top}px`;
  opened = mark;
  mark.setAttribute("aria-expanded", "true");
  mark.setAttribute("aria-describedby", "tip");
}

// The way back leads to the link that was followed, in whichever list that is.
function rememberWayBack(link) {
  for (const back of document.querySelectorAll(".back")) {
    back.hash = link.id;
    back.textContent = link.closest("[data-back]").dataset.back;
  }
}

for (const type of ["click", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    if (tip.contains(target)) return;
    const mark = target.closest(".edit");
    if (mark) openTip(mark); else closeTip();
    if (type === "click" && target.matches("[data-back] a")) rememberWayBack(target);
  });
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeTip();
  if (event.target.matches(".edit") && (event.key === "Enter" || event.key === " ")) {
    event.preventDefault();
    openTip(event.target);
  }
});
