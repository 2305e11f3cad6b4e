// The list of corrections, notes and praise, kept in step with their places in the essay.
import { act, define } from "./actions.js";
import { desk } from "./desk.js";
import { openFinding } from "./finding.js";
import { highlight, rangesOf, select, selectedSpan, spanAt } from "./manuscript.js";
import { $ } from "./words.js";

const LINE = 80; // pixels
const list = $("remarks"), tools = $("tools");
const lines = () => [...list.querySelectorAll("li")].filter((line) => !line.closest("details:not([open])"));
const spanOf = ({ dataset }) => ({ start: Number(dataset.start), end: Number(dataset.end) });
const isOwn = (line) => line.dataset.field.startsWith("own/");
let current = null; // the field of the line in hand, and its place in the list

const currentLine = () => current && lines().find((line) => line.dataset.field === current.field);
const lineOf = (target) => target?.closest("#remarks li") ?? currentLine();

function hold(line) {
  current = line ? { field: line.dataset.field, place: lines().indexOf(line) } : null;
  for (const other of list.querySelectorAll("li")) other.classList.toggle("current", other === line);
  highlight("current", line ? [spanOf(line)] : []);
}

function go(line) {
  line?.focus({ preventScroll: true });
  if (line && list.scrollHeight > list.clientHeight) line.scrollIntoView({ block: "nearest" });
  if (line) rangesOf(spanOf(line))[0]?.startContainer.parentNode.scrollIntoView({ block: "nearest" });
  return line;
}

function step(by) {
  const all = lines(), at = all.indexOf(currentLine());
  return go(all[at < 0 && by < 0 ? all.length - 1 : at + by]);
}

document.addEventListener("focusin", ({ target }) => target.closest("dialog, #tools") || hold(target.closest("#remarks li")));

// A decision shows at once, before the book has drawn the list again.
export function drawRemarks(view, isNew) {
  const all = lines(), line = !isNew && current && (currentLine() ?? all[Math.min(current.place, all.length - 1)]);
  hold(line || null);
  if (line && document.activeElement === document.body && !selectedSpan()) line.focus({ preventScroll: true });
  for (const one of all) {
    const { field } = one.dataset, value = desk.work(field);
    one.classList.toggle("struck", isOwn(one) ? !value : value === "rejected");
  }
  highlight("tentative", [...list.querySelectorAll("li.tentative:not(.struck)")].map(spanOf));
  if (isNew) tools.hidden = true;
}

// By key she goes on to the next line. By mouse the list stays still under her hand.
function decide(target, decision) {
  const line = lineOf(target);
  if (!line) return;
  const about = line.querySelector("b").textContent;
  if (!isOwn(line)) desk.change({ [line.dataset.field]: decision }, { about });
  else if (decision === "rejected") desk.change({ [line.dataset.field]: null }, { about });
  tools.hidden = true;
  if (!target) step(1);
}

define("accept", ["A"], (target) => decide(target, "accepted"));
define("reject", ["R"], (target) => decide(target, "rejected"));
define("down", ["J", "ArrowDown"], () => step(1) || $("paper").scrollBy(0, LINE));
define("up", ["K", "ArrowUp"], () => step(-1) || act("mark"));

define("change", ["E"], (target) => {
  const line = lineOf(target);
  if (!line) return;
  const { field, role, suggested = null } = line.dataset;
  tools.hidden = true;
  if (isOwn(line)) openFinding(desk.work(field), { field });
  else openFinding({ ...spanOf(line), role, suggested }, { also: { [field]: "replaced" } });
});

for (const [role, key] of [["correction", "I"], ["note", "O"], ["praise", "G"]]) {
  define(role, [key], () => {
    openFinding({ ...selectedSpan(), role });
    tools.hidden = true;
  });
}

// Beside the selected words are the buttons to add a finding, and those of the finding that she tapped.
function showTools(line = null, beside = null) {
  const span = selectedSpan();
  tools.hidden = !span;
  if (!span) return;
  $("tapped").replaceChildren(...[...(line?.querySelectorAll("button") ?? [])].map((one) => one.cloneNode(true)));
  const words = beside ?? rangesOf(span).at(-1).getBoundingClientRect(), paper = $("paper").getBoundingClientRect();
  tools.style.top = `${words.bottom - paper.top + $("paper").scrollTop + 10}px`;
  tools.style.left = `${Math.max(4, Math.min(words.left - paper.left - 40, paper.width - tools.offsetWidth - 20))}px`;
}

let tapped = null; // the span that a click selected
document.addEventListener("selectionchange", () => JSON.stringify(selectedSpan()) === JSON.stringify(tapped) && tapped || showTools());

$("manuscript").addEventListener("click", (event) => {
  if (!selectedSpan() || JSON.stringify(selectedSpan()) === JSON.stringify(tapped)) tap(spanAt(event));
});

// Select a span, and take up the finding there. The buttons go `beside` a place, once `settle` has scrolled.
export function tap(span, beside = null, settle = null) {
  tapped = span;
  const covers = ({ start, end }) => tapped && Math.min(start, end - 1) <= tapped.start && tapped.start < end;
  const length = (line) => spanOf(line).end - spanOf(line).start;
  const [line] = lines().filter((one) => covers(spanOf(one))).sort((a, b) => length(a) - length(b));
  go(line);
  if (tapped) select(tapped);
  else getSelection().removeAllRanges();
  settle?.();
  showTools(line, beside);
}
