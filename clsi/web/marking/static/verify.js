// The dialog that steps through the unsure characters, each enlarged, for her to say what is written there.
import { define } from "./actions.js";
import { desk } from "./desk.js";
import { selectedSpan } from "./manuscript.js";
import { isUnsure, pictures, setAttributes, spots, within } from "./own_pages.js";
import { isComposing } from "./typing.js";
import { $, button, say, showTrouble } from "./words.js";

const CONTEXT = 8, WIDE = 7, HIGH = 2.6; // in characters
const dialog = $("verify"), form = dialog.querySelector("form"), { reading, back } = form.elements;
let queue = [], at = 0, choices = [];

const textOf = (spot) => desk.work(spot.field) ?? spot.read;

function show(place) {
  at = place;
  const all = spots(), index = all.findIndex((one) => one.field === queue[at]);
  if (index < 0) return dialog.close();
  const spot = all[index], { x, y, width, height } = spot.box, size = Math.max(width, height);
  const image = pictures()[spot.page].querySelector("image");
  setAttributes(dialog.querySelector("svg"), { viewBox: `${x + (width - WIDE * size) / 2} ${y + (height - HIGH * size) / 2} ${WIDE * size} ${HIGH * size}` });
  setAttributes(dialog.querySelector("image"), Object.fromEntries(["href", "width", "height"].map((name) => [name, image.getAttribute(name)])));
  setAttributes(dialog.querySelector("rect"), spot.box);
  const [before, after] = dialog.querySelectorAll(".around span");
  before.textContent = all.slice(Math.max(index - CONTEXT, 0), index).map(textOf).join("");
  after.textContent = all.slice(index + 1, index + 1 + CONTEXT).map(textOf).join("");
  choices = [...new Set([textOf(spot), spot.read, ...spot.others, ""])];
  $("readings").replaceChildren(...choices.map((choice) => button(choice || say("nothing_there"), () => keep(choice))));
  dialog.querySelector("small").textContent = `${at + 1} / ${queue.length}`;
  back.disabled = !at;
  offer(textOf(spot));
}

function offer(text) {
  reading.value = text;
  reading.focus();
  reading.select();
}

function keep(text) {
  desk.change({ [queue[at]]: text.trim().replaceAll("↵", "\n") }, { about: text });
  show(at + 1);
}

// With words selected it goes through those, sure or not. Otherwise it goes through all that are unsure.
define("verify", ["V"], () => {
  if (!pictures().length) return;
  const span = selectedSpan();
  queue = (span ? within(span) : spots().filter(isUnsure)).map((spot) => spot.field);
  if (!queue.length) return showTrouble(say("select_misread"));
  getSelection().removeAllRanges();
  dialog.showModal();
  show(0);
});

desk.onLeave(() => !dialog.open);
back.addEventListener("click", () => show(at - 1));

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (dialog.open) keep(reading.value);
});

reading.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Enter" || (step && !isComposing(event))) event.preventDefault();
  if (isComposing(event)) return;
  if (step) offer(choices.at((choices.indexOf(reading.value) + step) % choices.length));
  else if (event.key === "Enter" && event.shiftKey) show(Math.max(at - 1, 0));
  else if (event.key === "Enter" && !event.repeat) form.requestSubmit();
});
