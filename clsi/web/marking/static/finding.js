// The dialog in which the teacher adds or changes a correction, a note or praise.
import { desk } from "./desk.js";
import { isComposing } from "./typing.js";
import { $, say } from "./words.js";

const CONTEXT = 8, MOST_PLACES = 200;
const dialog = $("finding"), form = dialog.querySelector("form"), refusal = form.querySelector(".error");
const { role, found, place, fix, note, kind } = form.elements;
let chars = [], keep = null, fixTyped = false;

const slice = (start, end) => chars.slice(Math.max(start, 0), end).join("");
const oneLine = (text) => text.replace(/[\r\n]/g, "↵");
const firstField = () => (role.value === "correction" ? fix : note);

function listPlaces(chosen) {
  const size = [...found.value].length, starts = [];
  for (let start = 0; size && start < chars.length; start++) {
    if (oneLine(slice(start, start + size)) === found.value && (starts.length < MOST_PLACES || start === chosen)) starts.push(start);
  }
  const around = (start) => `${slice(start - CONTEXT, start)}【${found.value}】${slice(start + size, start + size + CONTEXT)}`;
  place.replaceChildren(...starts.map((start) => new Option(around(start), start, false, start === chosen)));
  place.parentNode.hidden = starts.length < 2;
  found.setCustomValidity(size && !starts.length ? say("not_found") : "");
}

// `known` has what is known of it so far. `field` is that of a finding of hers, and `also` has other fields to set.
export function openFinding(known, { field = `own/${crypto.randomUUID()}`, also = {} } = {}) {
  if (!known) return;
  const versions = Object.fromEntries([field, ...Object.keys(also)].map((name) => [name, desk.version(name)]));
  keep = (own) => desk.change({ ...also, [field]: own }, { versions, about: [own.found, own.suggested, own.note].filter(Boolean).join(" → ") });
  chars = [...desk.view.text];
  let { start = 0, end = 0, suggested = null } = known;
  if ("start" in known && start === end) { // an insertion is shown with the character beside it
    suggested = suggested && (start ? chars[start - 1] + suggested : suggested + chars[0]);
    [start, end] = start ? [start - 1, end] : [0, 1];
  }
  found.value = oneLine(slice(start, end));
  fix.value = oneLine(suggested ?? found.value);
  fixTyped = suggested !== null;
  [role.value, note.value, kind.value, refusal.textContent] = [known.role, known.note ?? "", known.type ?? "", ""];
  listPlaces(start);
  dialog.showModal();
  (found.value ? firstField() : found).focus();
}

// The dialog belongs to the essay in which it was begun, so that essay stays in hand.
desk.onLeave(() => !dialog.open);

function widen(before, after) {
  if (!place.value) return;
  const start = Number(place.value), end = start + [...found.value].length;
  const [head, tail] = [oneLine(slice(start - before, start)), oneLine(slice(end, end + after))];
  [found.value, fix.value] = [head + found.value + tail, head + fix.value + tail];
  listPlaces(start - [...head].length);
}

const helpers = { before: () => widen(1, 0), after: () => widen(0, 1), strike: () => ([fix.value, fixTyped] = ["", true]) };
form.addEventListener("click", ({ target }) => helpers[target.dataset.helper]?.());

found.addEventListener("input", () => {
  listPlaces(null);
  if (!fixTyped) fix.value = found.value;
});
fix.addEventListener("input", () => (fixTyped = true));
fix.addEventListener("focus", () => fix.select());

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target.matches("button")) return;
  event.preventDefault();
  if (isComposing(event)) return;
  if (event.target === found && found.reportValidity()) (place.parentNode.hidden ? firstField() : place).focus();
  else if (event.target === place) firstField().focus();
  else form.requestSubmit();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!dialog.open) return;
  const most = Number(form.dataset.longest), count = Math.max([...fix.value].length, [...note.value].length);
  if (count > most) return (refusal.textContent = say("too_long", { count, most }));
  const start = Number(place.value), end = start + [...found.value].length, corrects = role.value === "correction";
  const suggested = corrects && fix.value !== found.value ? fix.value.replaceAll("↵", "\n") : null;
  dialog.close();
  getSelection().removeAllRanges();
  keep({ role: role.value, start, end, found: slice(start, end), suggested, type: corrects ? kind.value : "", note: note.value });
});
