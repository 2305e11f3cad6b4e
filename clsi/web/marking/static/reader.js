// The second reader's draft. It reaches the pupil only in her comment, to which she adds it a point at a time.
import { commentField } from "./comment.js";
import { desk } from "./desk.js";
import { $, button, element, say } from "./words.js";

const box = $("comment");
let drawn = null;

function add(point) {
  if (box.value.includes(point)) return;
  box.value = [box.value.trimEnd(), point].filter(Boolean).join("\n");
  box.scrollTop = box.scrollHeight;
  commentField.touch();
  commentField.commit();
}

function draw() {
  const points = desk.view.content.split("\n").filter(Boolean), isAdded = (point) => box.value.includes(point);
  const state = JSON.stringify([points, points.map(isAdded)]);
  if (state === drawn) return;
  drawn = state;
  $("second").hidden = !points.length;
  $("content").replaceChildren(...points.map((point) => element("p", { className: "row" },
    element("span", { className: "fill", lang: "zh" }, point),
    Object.assign(button(say(isAdded(point) ? "point_added" : "add_point"), () => add(point)), { disabled: isAdded(point) }))));
}

$("content").addEventListener("mousedown", (event) => event.target.matches("button") && event.preventDefault());
desk.onDraw(draw);
