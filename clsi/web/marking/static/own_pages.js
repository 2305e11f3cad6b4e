// A handwritten essay's pictures, kept in step with its text. What she selects on one is selected in the other.
import { define } from "./actions.js";
import { desk } from "./desk.js";
import { highlight, rangesOf, select, selectedSpan } from "./manuscript.js";
import { tap } from "./remarks.js";
import { $, say } from "./words.js";

const REACH = 1; // how far from a character's middle a click may fall, in its sizes
const holder = $("own-pages");
export const pictures = () => [...holder.querySelectorAll("svg")];

// Each character as it was read, with its span in the text and its box in the picture's pixels.
export function spots() {
  const sizes = pictures().map((picture) => picture.viewBox.baseVal);
  return desk.view.spots.map(([key, read, start, end, unsure, others, page, left, top, right, bottom]) => {
    const { width, height } = sizes[page];
    const box = { x: left * width, y: top * height, width: (right - left) * width, height: (bottom - top) * height };
    return { field: `reading/${key}`, read, start, end, unsure, others, page, box };
  });
}

export const isUnsure = (spot) => spot.unsure && desk.work(spot.field) === null;
export const within = ({ start, end }) => spots().filter((spot) => spot.start < end && Math.min(start, end - 1) < spot.end);

export function setAttributes(shape, values) {
  for (const [name, value] of Object.entries(values)) shape.setAttribute(name, value);
  return shape;
}

function shade(layer, chosen) {
  const rectangle = ({ box }) => setAttributes(document.createElementNS("http://www.w3.org/2000/svg", "rect"), box);
  pictures().forEach((picture, page) => {
    picture.querySelector(`[data-layer=${layer}]`).replaceChildren(...chosen.filter((spot) => spot.page === page).map(rectangle));
  });
}

function shadeChosen() {
  const line = document.querySelector("#remarks li.current")?.dataset;
  const span = selectedSpan() ?? (line && { start: Number(line.start), end: Number(line.end) });
  shade("chosen", span ? within(span) : []);
}

export function drawPages(isNew) {
  const unsure = spots().filter(isUnsure);
  highlight("unsure", unsure);
  if (!pictures().length) return;
  if (isNew) $("manuscript").scrollTop = 0;
  $("unsure-count").textContent = unsure.length ? say("unsure_count", { count: unsure.length }) : say("misread");
  shade("unsure", unsure);
  shadeChosen();
}

function spotAt({ clientX, clientY }) {
  const picture = document.elementFromPoint(clientX, clientY)?.closest("#own-pages svg");
  if (!picture) return null;
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());
  const distance = ({ box }) => Math.hypot((x - box.x) / box.width - 0.5, (y - box.y) / box.height - 0.5);
  const page = pictures().indexOf(picture), near = spots().filter((spot) => spot.page === page && spot.start < spot.end && distance(spot) < REACH);
  return near.sort((a, b) => distance(a) - distance(b))[0] ?? null;
}

let pressed = null; // the character on which a drag began
const spanTo = (spot) => ({ start: Math.min(pressed.start, spot.start), end: Math.max(pressed.end, spot.end) });

holder.addEventListener("mousedown", (event) => {
  if (event.button || !event.target.closest("svg")) return;
  event.preventDefault();
  if (!(pressed = spotAt(event))) tap(null);
});
holder.addEventListener("mousemove", (event) => {
  const spot = pressed && spotAt(event);
  if (spot) select(spanTo(spot));
});
document.addEventListener("mouseup", (event) => {
  if (!pressed) return;
  const spot = spotAt(event), span = spot ? spanTo(spot) : (selectedSpan() ?? spanTo(pressed)), scrolled = $("paper").scrollTop;
  pressed = null;
  tap(span, { left: event.clientX, bottom: event.clientY + 12 }, () => {
    rangesOf(span)[0]?.startContainer.parentNode.scrollIntoView({ block: "nearest" });
    $("paper").scrollTop = scrolled; // the picture stays under her hand
  });
});

document.addEventListener("selectionchange", () => pictures().length && shadeChosen());
$("remarks").addEventListener("focusin", () => setTimeout(() => {
  if (!pictures().length) return;
  shadeChosen();
  holder.querySelector("[data-layer=chosen] rect")?.scrollIntoView({ block: "nearest" });
}));

define("enlarge", [], () => void $("both").classList.toggle("enlarged"));
