// The keyboard. Keys are known by their place, so that Alt and an input method's layout change nothing.
import { isComposing } from "./typing.js";

const LETTERS = {
  KeyA: "accept", KeyR: "reject", KeyE: "change", KeyI: "add", KeyC: "comment", KeyM: "mark", KeyT: "take",
  KeyP: "previous", KeyN: "next", KeyU: "undo", KeyJ: "down", KeyK: "up",
};
const OTHERS = { ArrowDown: "down", ArrowUp: "up", PageDown: "pageDown", PageUp: "pageUp", "?": "keys" };
const REPEATABLE = new Set(Object.values(OTHERS));

function actionOf(event) {
  const inComment = event.target.matches("textarea"), command = event.ctrlKey || event.metaKey;
  if (event.altKey) return command ? null : (LETTERS[event.code] ?? OTHERS[event.key]);
  if (event.key === "Escape") return "mark";
  if (event.key === "Enter") {
    if (inComment) return command ? "onward" : null;
    return event.target.matches("a, button, summary, [role=button]") ? null : "onward";
  }
  if (inComment) return null;
  if (command) return { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
  if (/^\d$/.test(event.key) && !event.target.matches("input")) return "digit";
  return LETTERS[event.code] ?? OTHERS[event.key];
}

export function listenToKeys(act) {
  document.addEventListener("keydown", (event) => {
    const inputMethod = event.altKey ? event.isComposing : isComposing(event);
    const inDialog = event.target.closest("dialog") || document.querySelector("dialog[open]"); // this key may have closed it
    const action = inputMethod || inDialog ? null : actionOf(event);
    if (action === "digit") return act("mark"); // the digit itself then lands in the mark
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || REPEATABLE.has(action)) act(action);
  });
}
