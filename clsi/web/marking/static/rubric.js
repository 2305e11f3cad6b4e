// Marking by a rubric: trait by trait, or a band and then the mark. The book checks each sum: see book/sums.py.
import { define } from "./actions.js";
import { describe } from "./clashes.js";
import { desk } from "./desk.js";
import { giveMark, markField } from "./mark.js";
import { drawPad, numberField, padKey, redraw } from "./numbers.js";
import { $, element, say } from "./words.js";

const shape = (rubric) => JSON.stringify(rubric?.traits ?? null);
const drawnShape = shape(desk.view.rubric), traits = desk.view.rubric?.traits ?? [];
const inputs = [...document.querySelectorAll("[data-trait]")];
const points = () => desk.work("mark")?.points ?? null;
let current = 0, openBand = null; // the trait that the pad serves; the band whose marks are on offer

function valueOf({ name, full }, work = desk.work.bind(desk)) {
  const value = work(`trait/${name}`);
  return value !== null && value <= full ? value : null;
}

// With these changes made. It is null until every trait is marked.
function total(changes = {}) {
  const work = (field) => (field in changes ? changes[field] : desk.work(field)), marks = traits.map((trait) => valueOf(trait, work));
  if (!marks.length || marks.includes(null)) return null;
  const lost = desk.view.rubric.deductions.filter(({ code }) => !work(`waived/${code}`)).map((one) => -one.points);
  return Math.max(0, +[...marks, ...lost].reduce((sum, part) => sum + part).toFixed(6));
}

// A mark that was the sum goes when a trait does. One that she gave as a whole gives way only to a new trait.
function change(changes, options, isTrait) {
  const sum = total(changes), wasSum = points() !== null && points() === total();
  if (wasSum || (isTrait && sum !== null)) giveMark(sum === null ? null : { points: sum, taken: false, summed: true }, options, changes);
  else desk.change(changes, options);
}

const giveTrait = ({ name }, value, options) => change({ [`trait/${name}`]: value }, { about: `${name} ${value ?? "—"}`, ...options }, true);

const fields = traits.map((trait, index) => {
  inputs[index].addEventListener("focus", () => {
    current = index;
    desk.draw();
  });
  const give = (value, versions) => giveTrait(trait, value, { versions });
  return numberField(inputs[index], `trait/${trait.name}`, { value: () => valueOf(trait), range: () => ({ low: 0, high: trait.full }), give });
});

function focus(input) {
  input.focus({ preventScroll: true });
  input.select();
}

// Enter goes to the next trait, and from the last one back to any that she has skipped. It tells whether it did.
export function nextTrait() {
  const at = inputs.indexOf(document.activeElement);
  if (at < 0) return false;
  if (!fields[at].commit()) return true;
  if (at + 1 === inputs.length || traits.every((trait) => valueOf(trait) === null)) return skippedTrait();
  focus(inputs[at + 1]);
  return true;
}

// Saving does not leave an essay half marked: it goes to the first trait that has no mark, and tells whether it did.
export function skippedTrait() {
  if (!desk.commit()) return true;
  const marked = traits.map((trait) => valueOf(trait) !== null);
  if (points() !== null || !marked.includes(true)) return false;
  if (marked.includes(false)) focus(inputs[marked.indexOf(false)]);
  else change({}, {}, true); // traits from a sheet
  return marked.includes(false);
}

function drawDeductions({ deductions }) {
  const state = deductions.map((one) => ({ ...one, waived: Boolean(desk.work(`waived/${one.code}`)) }));
  redraw($("deductions"), state, () => state.map(({ code, points: lost, text, waived }) =>
    element("li", { className: waived ? "waived" : "" }, element("span", {}, text), element("b", {}, `−${lost}`),
      padKey("waive", code, say(waived ? "deduct" : "waive"), { tabIndex: 0 }))));
  const isWhole = points() !== null && points() !== total(), stands = state.some((one) => !one.waived);
  $("sum").textContent = !isWhole ? "" : total() !== null ? say("not_the_sum", { sum: total() }) : stands ? say("not_deducted") : "";
}

function drawBands({ bands }, { high }) {
  const own = points() === null ? -1 : bands.findIndex((band) => points() >= band.from);
  redraw($("bands"), [bands, own, openBand, points()], () => {
    const keys = bands.map(({ name, description }, index) =>
      padKey("band", index, name, { title: description, tabIndex: 0, ariaPressed: String(index === own), className: index === openBand ? "open" : "" }));
    if (openBand === null) return [element("p", {}, ...keys)];
    const { from } = bands[openBand], end = openBand ? bands[openBand - 1].from : Math.floor(high) + 1;
    const marks = [...new Set([from, ...Array.from({ length: Math.ceil(end) - Math.ceil(from) }, (_, index) => Math.ceil(from) + index)])];
    return [element("p", {}, ...keys), element("p", {}, ...marks.map((mark) => padKey("pick", mark, mark, { tabIndex: 0, ariaPressed: String(mark === points()) })))];
  });
}

desk.onDraw(({ rubric, range }, isNew) => {
  if (shape(rubric) !== drawnShape) return location.reload();
  if (!rubric) return;
  if (isNew) [current, openBand] = [0, null];
  traits.forEach(({ name }, index) => {
    const offered = rubric.suggestions[name];
    inputs[index].parentNode.classList.toggle("current", index === current);
    inputs[index].nextElementSibling.textContent = offered === undefined ? "" : say("trait_suggestion", { mark: offered });
  });
  $("trait-description").textContent = traits[current].description;
  drawPad($("trait-pad"), "pickTrait", { low: 0, high: traits[current].full }, valueOf(traits[current]));
  drawDeductions(rubric);
  drawBands(rubric, range);
  $("pad").hidden = rubric.bands.length > 0;
});

define("pickTrait", [], (key) => {
  fields[current].abandon();
  giveTrait(traits[current], Number(key.value), { kind: `pad ${current}` });
});
define("waive", [], ({ value: code }) => desk.commit() && change({ [`waived/${code}`]: desk.work(`waived/${code}`) ? null : true }, { about: say("waive") }));
define("band", [], ({ value }) => {
  markField.abandon();
  openBand = openBand === Number(value) ? null : Number(value);
  desk.draw();
  $("bands").querySelectorAll("button")[value].focus();
});
if (traits.length) define("mark", [], () => focus(inputs[Math.max(traits.findIndex((trait) => valueOf(trait) === null), 0)]));
describe.waived = (waived) => say(waived ? "waive" : "deduct");
