// The mark: typed, picked from the pad, or taken from the machine.
import { define } from "./actions.js";
import { desk } from "./desk.js";
import { drawPad, numberField, numberFields } from "./numbers.js";
import { storage } from "./storage.js";
import { $, say } from "./words.js";

const input = $("mark");
const points = () => desk.work("mark")?.points ?? null;

// `also` are the changes that it follows from.
export function giveMark(mark, options, also = {}) {
  $("refusal").textContent = "";
  desk.change({ ...also, ...(mark && desk.finishing()), mark }, { about: say("about_mark", { mark: mark?.points ?? "—" }), ...options });
}

export const markField = numberField(input, "mark", {
  value: points,
  range: () => desk.view.range,
  give: (typed, versions) => giveMark(typed === null ? null : { points: typed, taken: false }, { versions }),
});

desk.onDraw(({ range }) => drawPad($("pad"), "pick", range, points()));

define("pick", [], (key) => {
  markField.abandon();
  giveMark({ points: Number(key.value), taken: false }, { kind: "pad" });
});

// One who types her marks can put the pad away.
$("verdict").classList.toggle("padless", storage.get("padless") === true);
define("fold", [], () => void storage.set("padless", $("verdict").classList.toggle("padless")));

define("unmark", [], () => {
  markField.abandon();
  giveMark(null);
});

define("take", ["T"], () => {
  const { suggestion, rubric } = desk.view;
  if (suggestion === null) return;
  for (const field of numberFields) field.abandon();
  const traits = Object.entries(rubric?.suggestions ?? {}).map(([name, mark]) => [`trait/${name}`, mark]);
  if (points() !== suggestion) giveMark({ points: suggestion, taken: true }, {}, Object.fromEntries(traits));
});

define("mark", ["M"], () => {
  input.focus({ preventScroll: true });
  input.select();
});

desk.onDraw(() => (document.querySelector("[data-action=unmark]").hidden = points() === null));
