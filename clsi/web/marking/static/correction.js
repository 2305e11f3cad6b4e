// The dialog in which the teacher adds or changes a correction. Offsets count code points, as in the book.
import { isComposing } from "./typing.js";

const CONTEXT = 8, MOST_PLACES = 200;
const dialog = document.getElementById("correction"), form = dialog.querySelector("form");
const { found, place, fix, note, kind } = form.elements, refusal = form.querySelector(".error");
let chars = [], save = null, fixTyped = false;

// The span of the essay that is selected, if any. Each stretch of the writer's text says where it starts.
export function selectedSpan(manuscript) {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const stretches = [...manuscript.querySelectorAll("[data-start]")].filter((one) => range.intersectsNode(one));
  const offset = (stretch, node, at, whole) => {
    const text = stretch.textContent, inside = stretch.contains(node) && node.nodeType === Node.TEXT_NODE;
    return Number(stretch.dataset.start) + [...(inside ? text.slice(0, at) : whole ? text : "")].length;
  };
  if (!stretches.length) return null;
  const start = offset(stretches[0], range.startContainer, range.startOffset, false);
  const end = offset(stretches.at(-1), range.endContainer, range.endOffset, true);
  return start < end ? { start, end } : null;
}

const slice = (start, end) => chars.slice(Math.max(start, 0), end).join("");
const oneLine = (text) => text.replace(/[\r\n]/g, "↵");

function listPlaces(chosen) {
  const size = [...found.value].length, starts = [];
  for (let start = 0; size && start < chars.length; start++) {
    if (oneLine(slice(start, start + size)) === found.value && (starts.length < MOST_PLACES || start === chosen)) starts.push(start);
  }
  const around = (start) => `${slice(start - CONTEXT, start)}【${found.value}】${slice(start + size, start + size + CONTEXT)}`;
  place.replaceChildren(...starts.map((start) => new Option(around(start), start, false, start === chosen)));
  place.parentNode.hidden = starts.length < 2;
  found.setCustomValidity(size && !starts.length ? found.dataset.missing : "");
}

// `edit` has what is known so far. `keep` saves a correction, and gives a promise of a refusal or null.
export function correct(text, edit, keep) {
  [chars, save] = [[...text], keep];
  let { start = 0, end = 0, suggested = null } = edit ?? {};
  if (edit && start === end) { // an insertion is shown with the character beside it
    suggested = suggested && (start ? chars[start - 1] + suggested : suggested + chars[0]);
    [start, end] = start ? [start - 1, end] : [0, 1];
  }
  found.value = oneLine(slice(start, end));
  fix.value = oneLine(suggested ?? found.value);
  fixTyped = suggested !== null;
  [note.value, kind.value, refusal.textContent] = [edit?.note ?? "", edit?.type ?? "", ""];
  listPlaces(start);
  dialog.showModal();
  (edit ? fix : found).select();
  (edit ? fix : found).focus();
}

found.addEventListener("input", () => {
  listPlaces(null);
  if (!fixTyped) fix.value = found.value;
});
fix.addEventListener("input", () => (fixTyped = true));

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target.matches("button")) return;
  event.preventDefault();
  if (isComposing(event)) return;
  if (event.target === found && found.reportValidity()) (place.parentNode.hidden ? fix : place).focus();
  else if (event.target === place) fix.focus();
  else form.requestSubmit();
});
fix.addEventListener("focus", () => fix.select());

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const start = Number(place.value), end = start + [...found.value].length;
  const suggested = fix.value === found.value ? null : fix.value.replaceAll("↵", "\n");
  dialog.close();
  const refused = await save({ start, end, suggested, type: kind.value, note: note.value });
  if (!refused) return;
  refusal.textContent = refused;
  dialog.showModal();
});
