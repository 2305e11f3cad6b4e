// A number of her work: the field in which it is typed, and the pad from which it is picked.
import { typeInTurn, typists } from "./actions.js";
import { desk } from "./desk.js";
import { TypedField } from "./typing.js";
import { $, element, say } from "./words.js";

const plain = (text) => text.normalize("NFKC").replace(/[。,]/g, ".").replace(/[\s分]/g, "");
const isNumeric = (text) => /^[-\d.]+$/.test(text);

function refusalOf(text, { low, high }) {
  if (high === null) return say("no_full_mark");
  return isNumeric(text) && low <= Number(text) && Number(text) <= high ? "" : say("mark_outside", { low, high, mark: text.slice(0, 12) });
}

// `value()` is the number or null, within `range()`. `give(number, versions)` makes the change.
export function numberField(input, name, { value, range, give }) {
  const field = new TypedField(input, name, {
    shown: () => String(value() ?? ""),
    save(typed, versions) {
      const text = plain(typed), refusal = text && refusalOf(text, range());
      $("refusal").textContent = refusal;
      if (!refusal) return give(text ? Number(text) : null, versions);
      input.select();
      return false;
    },
  });

  // Only a number gets into the field. The first digit starts a new one, and a first point goes on from the old.
  typists.set(input, (typed) => {
    const text = plain(typed);
    if (!isNumeric(text)) return;
    if (!field.isTouched) input.setSelectionRange(text.startsWith(".") ? input.value.length : 0, input.value.length);
    input.setRangeText(text, input.selectionStart, input.selectionEnd, "end");
    input.dispatchEvent(new Event("input", { bubbles: true }));
  });

  // The browser cannot be kept from writing an input method's letters, so what it wrote is taken back.
  let before = null;
  const remember = () => (before = { essay: desk.view.id, text: input.value, isTouched: field.isTouched, range: [input.selectionStart, input.selectionEnd] });
  function retype(text) {
    if (before.isTouched && before.essay === desk.view.id) input.value = before.text;
    else field.abandon();
    input.setSelectionRange(...before.range);
    typeInTurn(input, text);
  }
  input.addEventListener("compositionstart", remember);
  input.addEventListener("compositionend", (event) => retype(event.data));
  input.addEventListener("beforeinput", (event) => {
    if (!event.cancelable || field.isComposing || !event.inputType.startsWith("insert")) return;
    event.preventDefault();
    typeInTurn(input, event.data ?? "");
  });
  numberFields.push(field);
  return field;
}

export const numberFields = [];

// The pad has a row for each decimal place, and a half. A button sets its place, so a second click changes nothing.
function padRows({ low, high }, points) {
  const rows = [];
  if (high === null) return rows;
  let step = 1, [first, last] = [low, high];
  while ((high - low) / step > 15) step *= 10;
  for (; step >= 1; step /= 10) {
    const start = Math.floor(first / step) * step, length = Math.floor((last - start) / step) + 1;
    rows.push(Array.from({ length }, (_, index) => ({ value: start + index * step, step, label: rows.length ? index * step : start + index * step })));
    first = Math.floor((points ?? low) / step) * step;
    last = first + step - step / 10;
  }
  rows.at(-1).push({ value: Math.floor(points ?? low) + 0.5, step: 0.5, label: ".5" });
  return rows;
}

export function padKey(action, value, label, properties) {
  const key = element("button", { type: "button", tabIndex: -1, value, ...properties }, label);
  Object.assign(key.dataset, { action, repeatable: "" });
  return key;
}

// It is drawn again only when `state` has changed, so that a button stays under her finger.
export function redraw(holder, state, children) {
  if (holder.dataset.drawn === JSON.stringify(state)) return;
  holder.dataset.drawn = JSON.stringify(state);
  holder.replaceChildren(...children());
}

export function drawPad(pad, action, { low, high }, points) {
  const key = ({ value, step, label }) => padKey(action, Math.max(value, low), label, {
    disabled: value > high || value + step <= low,
    ariaPressed: String(points !== null && value <= points && points < value + step),
  });
  redraw(pad, [low, high, points], () => padRows({ low, high }, points).map((row) => element("p", {}, ...row.map(key))));
}
