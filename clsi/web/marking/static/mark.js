// The mark: typed, picked from the pad, or taken from the machine.
import { define, inTurn } from "./actions.js";
import { desk } from "./desk.js";
import { TypedField } from "./typing.js";
import { $, element, say } from "./words.js";

const input = $("mark");
const plain = (text) => text.normalize("NFKC").replace(/[。,]/g, ".").replace(/[\s分]/g, "");
const isNumeric = (text) => /^[-\d.]+$/.test(text);
const points = () => desk.work("mark")?.points ?? null;

function give(mark, options) {
  $("refusal").textContent = "";
  desk.change({ mark, ...(mark && desk.finishing()) }, { about: say("about_mark", { mark: mark?.points ?? "—" }), ...options });
}

function refusalOf(text) {
  const { low, high } = desk.view.range;
  if (high === null) return say("no_full_mark");
  return isNumeric(text) && low <= Number(text) && Number(text) <= high ? "" : say("mark_outside", { low, high, mark: text });
}

export const markField = new TypedField(input, "mark", {
  shown: () => String(points() ?? ""),
  save(typed, versions) {
    const text = plain(typed), refusal = text && refusalOf(text);
    if (!refusal) return give(text ? { points: Number(text), taken: false } : null, { versions });
    $("refusal").textContent = refusal;
    input.select();
    return false;
  },
});

// Only a number gets into the field. The first digit starts a new mark, and a first point goes on from the old.
function type(typed) {
  const text = plain(typed);
  if (!isNumeric(text)) return;
  if (!markField.isTouched) input.setSelectionRange(text.startsWith(".") ? input.value.length : 0, input.value.length);
  input.setRangeText(text, input.selectionStart, input.selectionEnd, "end");
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

// The browser cannot be kept from writing an input method's letters, so what it wrote is taken back.
let before = null;
const remember = () => (before = { essay: desk.view.id, text: input.value, isTouched: markField.isTouched, range: [input.selectionStart, input.selectionEnd] });
function retype(text) {
  if (before.isTouched && before.essay === desk.view.id) input.value = before.text;
  else markField.abandon();
  input.setSelectionRange(...before.range);
  inTurn(() => type(text));
}
input.addEventListener("compositionstart", remember);
input.addEventListener("compositionend", (event) => retype(event.data));
input.addEventListener("beforeinput", (event) => {
  if (!event.cancelable || markField.isComposing || !event.inputType.startsWith("insert")) return;
  event.preventDefault();
  inTurn(() => type(event.data ?? ""));
});

// The pad has a row for each decimal place, and a half. A button sets its place, so a second click changes nothing.
function padRows() {
  const { low, high } = desk.view.range, rows = [];
  if (high === null) return rows;
  let step = 1, [first, last] = [low, high];
  while ((high - low) / step > 15) step *= 10;
  for (; step >= 1; step /= 10) {
    const start = Math.floor(first / step) * step, length = Math.floor((last - start) / step) + 1;
    rows.push(Array.from({ length }, (_, index) => ({ value: start + index * step, step, label: rows.length ? index * step : start + index * step })));
    first = Math.floor((points() ?? low) / step) * step;
    last = first + step - step / 10;
  }
  rows.at(-1).push({ value: Math.floor(points() ?? low) + 0.5, step: 0.5, label: ".5" });
  return rows;
}

let drawn = "";
desk.onDraw(({ range: { low, high } }) => {
  const state = JSON.stringify([low, high, points()]);
  if (state === drawn) return;
  drawn = state;
  $("pad").replaceChildren(...padRows().map((row) => element("p", {}, ...row.map(({ value, step, label }) => {
    const ariaPressed = String(points() !== null && value <= points() && points() < value + step);
    const key = element("button", { type: "button", tabIndex: -1, value: Math.max(value, low), disabled: value > high || value + step <= low, ariaPressed }, label);
    key.dataset.action = "pick";
    return key;
  }))));
});

define("pick", [], (key) => {
  markField.abandon();
  give({ points: Number(key.value), taken: false }, { kind: "pad" });
});

define("unmark", [], () => {
  markField.abandon();
  give(null);
});

define("take", ["T"], () => {
  const { suggestion } = desk.view;
  if (suggestion === null) return;
  markField.abandon();
  if (points() !== suggestion) give({ points: suggestion, taken: true });
});

define("mark", ["M"], () => {
  input.focus({ preventScroll: true });
  input.select();
});

desk.onDraw(() => (document.querySelector("[data-action=unmark]").hidden = points() === null));
