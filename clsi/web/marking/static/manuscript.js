// Places in the essay's text. Offsets count code points, as in the book; each stretch says where it starts.
import { $ } from "./words.js";

const stretches = () => [...$("manuscript").querySelectorAll("[data-start]")].filter((one) => one.firstChild);
const startOf = (stretch) => Number(stretch.dataset.start);
const count = (text) => [...text].length;

// The span that is selected, if any.
export function selectedSpan() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0), touched = stretches().filter((one) => range.intersectsNode(one));
  if (!touched.length) return null;
  const offset = (stretch, node, at, otherwise) => startOf(stretch) + count(stretch.textContent.slice(0, node === stretch.firstChild ? at : otherwise));
  const start = offset(touched[0], range.startContainer, range.startOffset, 0);
  const end = offset(touched.at(-1), range.endContainer, range.endOffset, Infinity);
  return start < end ? { start, end } : null;
}

// A range for each stretch that the span runs through. An insertion stands for the character before it.
export function rangesOf({ start, end }) {
  if (start === end) [start, end] = start ? [start - 1, end] : [0, 1];
  return stretches().flatMap((stretch) => {
    const chars = [...stretch.textContent], [from, to] = [start, end].map((at) => Math.max(at - startOf(stretch), 0));
    if (from >= Math.min(to, chars.length)) return [];
    const range = new Range();
    range.setStart(stretch.firstChild, chars.slice(0, from).join("").length);
    range.setEnd(stretch.firstChild, chars.slice(0, to).join("").length);
    return [range];
  });
}

// The character under a click.
export function spanAt({ target, clientX: x, clientY: y }) {
  const stretch = target.closest("[data-start]") ?? target.closest(".edit")?.querySelector("[data-start]");
  if (!stretch?.firstChild) return null;
  const range = new Range();
  let start = startOf(stretch), at = 0;
  for (const char of stretch.textContent) {
    range.setStart(stretch.firstChild, at);
    range.setEnd(stretch.firstChild, (at += char.length));
    const { left, right, top, bottom } = range.getBoundingClientRect(), slack = (bottom - top) / 2;
    if (left <= x && x <= right && top - slack <= y && y <= bottom + slack) return { start, end: start + 1 };
    start++;
  }
  return { start: startOf(stretch), end: startOf(stretch) + 1 };
}

export function select(span) {
  const ranges = rangesOf(span), [first, last] = [ranges[0], ranges.at(-1)];
  if (first) getSelection().setBaseAndExtent(first.startContainer, first.startOffset, last.endContainer, last.endOffset);
}

// Style it with ::highlight(name).
export function highlight(name, spans) {
  CSS.highlights?.set(name, new Highlight(...spans.flatMap(rangesOf)));
}
