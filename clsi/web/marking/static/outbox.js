// The teacher's edits on their way to the book.
//
// An edit is { id, essay, changes: [{ field, value, version }] }: see book/edits.py. It stays in the browser's
// storage until the book confirms it, and any page of the book sends whatever waits there, in order. The book
// takes an id only once, so it does no harm if two tabs send the same edit.
import { postJson } from "./server.js";
import { storage } from "./storage.js";
import { $, button, element, say } from "./words.js";

const BATCH = 20, RETRY_PAUSE = 1000, PATIENCE = 8000; // edits; milliseconds
const waiting = new Map(); // by id
const over = new Set(); // the ids of edits that are confirmed or given up
let sending = null, failure = null, allKept = true, drawn = "";

// "change" when anything here has changed. "saved" has the edit, and the essay's version with it in.
export const outbox = new EventTarget();

// Those that the book has neither confirmed nor refused, in order.
export const pending = () => [...waiting.values()].filter((edit) => !edit.refusal).sort((a, b) => a.time - b.time);

export const isStuck = () => Boolean(failure && pending().length) || pending().length < waiting.size;

// `about` tells the teacher what it is, if it cannot be saved. An edit without it is not worth telling of.
export function post(essay, changes, about) {
  adopt();
  const time = Math.max(Date.now(), ...[...waiting.values()].map((edit) => edit.time + 1));
  const edit = { id: crypto.randomUUID(), time, essay, changes, about };
  waiting.set(edit.id, edit);
  allKept = storage.set(`edit/${edit.id}`, edit) && allKept;
  send();
  return edit;
}

// Whether nothing is pending any more.
export async function send() {
  do await (sending ??= drain().finally(() => (sending = null)));
  while (pending().length && !failure);
  return !pending().length;
}

async function drain() {
  for (adopt(); pending().length; changed()) {
    const batch = pending().slice(0, BATCH), edits = batch.map(({ id, essay, changes }) => ({ id, essay, changes }));
    try {
      const options = { signal: AbortSignal.timeout(PATIENCE) };
      const { receipts } = await postJson(`/${document.body.dataset.letterbox}/edits`, { edits }, options);
      failure = null;
      batch.forEach((edit, index) => settle(edit, receipts[index]));
    } catch (error) {
      failure = error.status === 403 ? say("replaced_book") : error.message;
      return changed();
    }
  }
}

function settle(edit, { version, refusal }) {
  if (refusal && edit.about) edit.refusal = refusal;
  else forget(edit);
  if (!refusal) outbox.dispatchEvent(new CustomEvent("saved", { detail: { ...edit, version } }));
}

function adopt() {
  for (const edit of storage.all("edit/")) if (!waiting.has(edit.id) && !over.has(edit.id)) waiting.set(edit.id, edit);
}

function forget({ id }) {
  over.add(id);
  waiting.delete(id);
  storage.remove(`edit/${id}`);
}

function changed() {
  const held = failure ? pending().filter((edit) => edit.about) : [];
  const refused = [...waiting.values()].filter((edit) => edit.refusal);
  const state = JSON.stringify([failure, held.length, refused]);
  if (state !== drawn) {
    const outlook = failure === say("replaced_book") ? "" : say(allKept ? "kept" : "not_kept");
    const notice = element("p", {}, element("b", {}, say("unsaved_count", { count: held.length })), failure, " ", outlook);
    $("unsaved").replaceChildren(...(held.length ? [notice] : []), ...refused.map(refusalOf));
    $("unsaved").hidden = !held.length && !refused.length;
  }
  drawn = state;
  outbox.dispatchEvent(new Event("change"));
}

function refusalOf(edit) {
  return element("div", { className: "row" },
    element("p", {}, element("b", {}, say("unsaved")), edit.refusal, element("q", {}, edit.about)),
    button(say("retry"), () => delete edit.refusal && send()),
    button(say("discard"), () => {
      forget(edit);
      changed();
    }));
}

addEventListener("beforeunload", (event) => (allKept ? failure : true) && pending().some((edit) => edit.about) && event.preventDefault());
setInterval(send, RETRY_PAUSE);
send();
