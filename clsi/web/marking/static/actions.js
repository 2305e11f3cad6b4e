// What the teacher can do at the desk, by key or by button. Actions run one at a time, in the order of her hand.
//
// A module adds its own with `define`. An element with data-action="NAME" runs one, and is passed to it.
import { isComposing } from "./typing.js";
import { showTrouble } from "./words.js";

const actions = new Map(), shortcuts = new Map();
const held = []; // what she did while an action was waiting for the server
let busy = false;

// `keys` are letters, or names of keys such as "ArrowDown". Letters go by their place on the keyboard, so that
// Alt and an input method change nothing. `run` may give false, or throw, to say that it did not happen.
export function define(name, keys, run) {
  actions.set(name, run);
  for (const key of keys) {
    const code = /^[A-Z]$/.test(key) ? `Key${key}` : key;
    if (shortcuts.has(code)) throw new Error(`${key} is the key of ${shortcuts.get(code)}`);
    shortcuts.set(code, name);
  }
}

export const act = (name, target = null) => inTurn(() => actions.get(name)(target));

// After a move that failed, the keys that were meant for the next essay must not reach this one.
export function inTurn(work) {
  held.push(work);
  while (held.length && !busy) {
    const result = held.shift()();
    if (result === false) held.length = 0;
    if (!(result instanceof Promise)) continue;
    busy = true;
    result.catch((error) => showTrouble(error.message) ?? false).then((happened) => {
      if (happened === false) held.length = 0;
      busy = false;
      if (held.length) inTurn(held.pop());
    });
  }
}

// By field: what takes the text that is typed there, where the browser is not to write it.
export const typists = new WeakMap();

// Text that is typed while the page waits goes wherever the keys before it lead.
export function typeInTurn(field, text) {
  if (busy) inTurn(() => write(document.activeElement, text));
  else write(field, text);
}

function write(field, text) {
  if (typists.has(field)) typists.get(field)(text);
  else if (text) document.execCommand("insertText", false, text);
}

const isText = (target) => target.matches("textarea, select, input:not([inputmode=decimal], [type=checkbox], [type=radio])");

function actionOf(event, target) {
  const command = event.ctrlKey || event.metaKey, shortcut = shortcuts.get(event.code) ?? shortcuts.get(event.key);
  if (target.closest("dialog") || document.querySelector("dialog[open]")) return null; // this key may have closed it
  if (event.altKey) return command ? null : shortcut;
  if (event.key === "Escape") return "mark";
  if (event.key === "Enter") return command || !(isText(target) || target.matches("a, button, summary, [role=button]")) ? "onward" : null;
  if (isText(target)) return null;
  if (command) return { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
  return shortcut;
}

function replay(event) {
  const action = actionOf(event, document.activeElement);
  if (action) return actions.get(action)(null);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  aim(event);
  if (event.key === "Backspace") document.execCommand("delete");
  else if (event.key.length === 1) write(document.activeElement, event.key);
}

// A digit that is typed anywhere but in a field is the start of a mark.
function aim({ key }) {
  if (/^\d$/.test(key) && !document.activeElement.closest("input, textarea, select, dialog")) actions.get("mark")();
}

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || (event.altKey ? event.isComposing : isComposing(event))) return;
  const action = actionOf(event, event.target), isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
  const isTyping = isPlain && (event.key.length === 1 || ["Backspace", "Enter"].includes(event.key));
  if (!action && !(busy && isTyping)) return aim(event);
  event.preventDefault();
  if (!event.repeat || /^(Arrow|Page)/.test(event.key)) inTurn(busy ? () => replay(event) : () => actions.get(action)(null));
});

// A button takes neither the focus nor the selection in the essay, since it is about to act on them.
document.addEventListener("mousedown", (event) => event.target.closest("[data-action]") && event.preventDefault());

// A click is aimed at what is on the screen, so one that comes while the essay changes is not kept for the next.
// A double click acts once, unless the button is [data-repeatable].
document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-action]");
  if (target && (event.detail < 2 || "repeatable" in target.dataset) && !busy) act(target.dataset.action, target);
});
