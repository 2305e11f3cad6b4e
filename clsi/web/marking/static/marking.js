// The marking page: drawing the essay in hand, and moving between essays. Each import adds a part of the desk.
import { act, define } from "./actions.js";
import "./clashes.js";
import { commentField } from "./comment.js";
import { desk } from "./desk.js";
import "./mark.js";
import { numberFields } from "./numbers.js";
import { isStuck, outbox, pending, send } from "./outbox.js";
import { drawPages } from "./own_pages.js";
import "./phrases.js";
import "./reader.js";
import { drawRemarks } from "./remarks.js";
import { nextTrait, skippedTrait } from "./rubric.js";
import { address, ask, renewed, watch } from "./server.js";
import { drawStars } from "./stars.js";
import "./verify.js";
import { $, say, showTrouble } from "./words.js";

const REFRESH_PAUSE = 1000, FIRST_PAUSE = 50; // milliseconds
const control = (action) => document.querySelector(`#bar [data-action=${action}]`);
const drawn = {}; // each part's HTML
const opened = new Set(); // the essays whose drafts this tab has shown
let lastDone = "", undone = null; // "saved" or "undone"; and the id of the latest undo

const refresh = () => desk.refresh().then(() => showTrouble(""), (error) => showTrouble(error.message));

function drawStatus() {
  const isTyping = [...numberFields, commentField].some((field) => field.isTouched), isSaving = pending().some((edit) => edit.about);
  const state = isStuck() ? "unsaved" : isSaving ? "saving" : isTyping ? "" : lastDone;
  $("status").dataset.state = state;
  $("status").textContent = state && say(state);
}

desk.onDraw((view, isNew) => {
  for (const [id, html] of Object.entries(view.parts)) {
    const isBehind = isNew && id === "progress" && id in drawn; // in a view that was fetched ahead
    if (drawn[id] !== html && !isBehind) $(id).innerHTML = drawn[id] = html;
  }
  drawRemarks(view, isNew);
  drawPages(isNew);
  drawStars();
  $("label").textContent = view.label;
  for (const way of ["undo", "redo"]) control(way).disabled = !desk.history[way].length;
  for (const way of ["previous", "next"]) control(way).disabled = !desk.neighbour(way);
  if (view.draft && !opened.has(view.id)) opened.add(view.id) && desk.note({ opened: true });
  drawStatus();
  if (!isNew) return;
  $("paper").scrollTop = $("remarks").scrollTop = document.documentElement.scrollTop = 0;
  $("refusal").textContent = "";
  getSelection().removeAllRanges();
  if (matchMedia("(any-pointer: fine)").matches || !navigator.maxTouchPoints) { // a phone's keyboard would cover the essay
    $("verdict").querySelector("input").focus({ preventScroll: true });
    $("verdict").querySelector("input").select();
  }
  history.replaceState(null, "", address(`/essays/${view.id}`));
  setTimeout(refresh, FIRST_PAUSE);
});

async function leaveFor(to) {
  if (!desk.leave()) return false;
  await send();
  await ask(address("/stamp"), "json"); // with the server away, the browser would show a page of its own
  location.assign(renewed(to));
  return false;
}

const move = (way) => desk.neighbour(way) !== null && desk.open(desk.neighbour(way));

async function travel(direction) {
  const isTyping = numberFields.some((field) => field.isTouched);
  for (const field of numberFields) field.abandon();
  $("refusal").textContent = "";
  if (commentField.isTouched && !commentField.commit()) commentField.abandon();
  else if (!isTyping && (await desk.travel(direction)) && direction === "undo") undone = pending().at(-1)?.id;
  desk.draw();
}

define("onward", [], (button) => (button ? skippedTrait() : nextTrait()) || (desk.commit() && (desk.neighbour("unmarked") ? move("unmarked") : leaveFor($("overview").href))));
define("previous", ["P"], () => move("previous"));
define("next", ["N"], () => move("next"));
define("undo", ["U"], () => travel("undo"));
define("redo", ["Y"], () => travel("redo"));
define("mend", [], () => leaveFor(address(`/essays/${desk.view.id}/mend`)));
define("arrange", [], () => leaveFor(address(`/essays/${desk.view.id}/pages`)));
define("overview", [], () => leaveFor($("overview").href));
define("dismiss", ["D"], () => desk.view.doubts.length && desk.change({ dismissed: desk.view.doubts }));
define("pageDown", ["PageDown"], () => $("paper").scrollBy(0, 0.8 * $("paper").clientHeight));
define("pageUp", ["PageUp"], () => $("paper").scrollBy(0, -0.8 * $("paper").clientHeight));
define("keys", ["?"], () => $("keys").showModal());
define("close", [], () => document.querySelector("dialog[open]").close());

$("overview").addEventListener("click", (event) => {
  event.preventDefault();
  act("overview");
});
$("desk").addEventListener("input", drawStatus);
outbox.addEventListener("saved", ({ detail }) => {
  if (!detail.about) return;
  lastDone = detail.id === undone ? "undone" : "saved";
  if (detail.essay === desk.view.id && !pending().length) refresh();
});
outbox.addEventListener("change", () => desk.draw());
document.addEventListener("visibilitychange", () => document.hidden && desk.commit());
addEventListener("beforeunload", (event) => desk.leave() || event.preventDefault());

desk.draw(true);
watch(refresh, REFRESH_PAUSE);
