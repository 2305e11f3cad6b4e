// The marking page: what each key and button does, and drawing the essay in hand.
import { correct, selectedSpan } from "./correction.js";
import { Desk } from "./desk.js";
import { listenToKeys } from "./keys.js";
import { currentLine, keepingFocus, step } from "./remarks.js";
import { watch } from "./server.js";
import { Field } from "./typing.js";

const COMMENT_PAUSE = 600, REFRESH_PAUSE = 1000, AHEAD_PAUSE = 50; // milliseconds
const LINE = 80; // pixels
const $ = (id) => document.getElementById(id);
const button = (action) => document.querySelector(`[data-action=${action}]`);
const drawn = {}; // each part's HTML, and the essay's address
let moving = false;

const desk = new Desk(JSON.parse($("desk").dataset.view), show);
const mark = new Field($("mark"), (text) => change((work) => Object.assign(work, { mark: text, taken: false })));
const comment = new Field($("comment"), (text) => change((work) => (work.comment = text), "comment"), COMMENT_PAUSE);
const isUnsaved = () => desk.queue.length > 0 || mark.isTouched || comment.isTouched;

function show(status) {
  const { view, queue, history: { undo } } = desk, isNew = drawn.address !== view.address;
  keepingFocus(() => {
    for (const [id, html] of Object.entries(view.parts)) {
      if (drawn[id] !== html) $(id).innerHTML = drawn[id] = html;
    }
  });
  if (!queue.length) {
    mark.show(String(view.work.mark ?? ""));
    comment.show(view.work.comment ?? view.draft);
  }
  $("label").textContent = view.label;
  $("is-draft").hidden = view.work.comment !== null || !view.draft;
  button("redraft").hidden = view.work.comment === null;
  button("undo").disabled = !undo.length;
  button("mine").hidden = !isUnsaved();
  for (const way of ["previous", "next"]) button(way).disabled = !view.neighbours[way];
  $("conflict").hidden = !desk.outdated;
  $("failure").hidden = !desk.failure;
  $("failure").querySelector("span").textContent = desk.failure;
  if (status !== undefined) showStatus(["saved", "undone"].includes(status) && isUnsaved() ? "" : status);
  if (isNew) {
    drawn.address = view.address;
    $("paper").scrollTop = $("remarks").scrollTop = 0;
    actions.mark();
    setTimeout(() => { // once the essay is drawn
      history.replaceState(null, "", drawn.address);
      reporting(desk.askAhead());
    }, AHEAD_PAUSE);
  }
}

function showStatus(status) {
  $("status").dataset.state = status;
  $("status").textContent = $("status").dataset[status] ?? "";
}

function showTrouble(text) {
  $("trouble").textContent = text;
  $("trouble").hidden = !text;
}

const reporting = (promise) => promise.then(() => showTrouble(""), (error) => showTrouble(error.message));

async function change(alter, kind = null) {
  const refusal = await desk.change(alter, { kind });
  $("refusal").textContent = refusal;
  return refusal;
}

// Whether all that she has typed is now in the book.
async function settle() {
  mark.commit();
  comment.commit();
  await desk.save();
  await new Promise((resume) => setTimeout(resume)); // a refusal has now reached its field
  return !isUnsaved();
}

// Nothing can be typed meanwhile: it would land in the wrong essay.
async function leave(go) {
  moving = $("mark").readOnly = $("comment").readOnly = true;
  try {
    if (isUnsaved() ? await settle() : true) await go();
  } finally {
    moving = $("mark").readOnly = $("comment").readOnly = false;
  }
}

function move(way) {
  return leave(async () => {
    const address = await desk.neighbour(way);
    if (address) await desk.open(address);
    else if (way === "unmarked") location.assign($("overview").href);
  });
}

function decide(line, decision) {
  if (!line) return;
  const { key, state, start, end } = line.dataset;
  if (state !== "own") change((work) => (work.decisions[key] = decision));
  else if (decision === "rejected") change((work) => dropCorrection(work, start, end));
  line.focus();
  step(1);
}

function dropCorrection(work, start, end) {
  work.corrections = work.corrections.filter((own) => own.start !== Number(start) || own.end !== Number(end));
}

// With a line, the correction takes its place.
function openCorrection(edit, line = null) {
  const { key, state, start, end } = line?.dataset ?? {};
  correct(desk.view.text, edit, (own) => desk.change((work) => {
    if (state === "own") dropCorrection(work, start, end);
    else if (line) work.decisions[key] = "replaced";
    work.corrections.push(own);
  }));
}

function forgetTyping() {
  mark.abandon();
  comment.abandon();
  $("refusal").textContent = "";
}

const actions = {
  accept: (line) => decide(line, "accepted"),
  restore: (line) => decide(line, "accepted"),
  reject: (line) => decide(line, "rejected"),
  remove: (line) => decide(line, "rejected"),
  change(line) {
    if (!line) return;
    const { key, state, start, end, suggested } = line.dataset;
    const edit = state === "own" ? desk.view.work.corrections[key] : { start: Number(start), end: Number(end), suggested };
    openCorrection(edit, line.dataset.edit ? line : null);
  },
  add: () => openCorrection(selectedSpan($("manuscript"))),
  down: () => step(1) || $("paper").scrollBy(0, LINE),
  up: () => step(-1) || actions.mark(),
  pageDown: () => $("paper").scrollBy(0, 0.8 * $("paper").clientHeight),
  pageUp: () => $("paper").scrollBy(0, -0.8 * $("paper").clientHeight),
  mark() {
    $("mark").focus();
    $("mark").select();
  },
  comment: () => $("comment").focus(),
  redraft() {
    comment.abandon();
    change((work) => (work.comment = null));
  },
  async take() {
    const { suggestion } = desk.view;
    if (suggestion === null) return;
    mark.abandon();
    await change((work) => work.mark === suggestion || Object.assign(work, { mark: suggestion, taken: true }));
    show();
    actions.mark();
  },
  onward: () => move("unmarked"),
  previous: () => move("previous"),
  next: () => move("next"),
  undo() {
    if (!mark.isTouched) return leave(() => desk.travel("undo"));
    forgetTyping();
    show("");
  },
  redo: () => leave(() => desk.travel("redo")),
  retry: () => desk.save(),
  mine() {
    mark.commit();
    comment.commit();
    return desk.resolve(true);
  },
  theirs() {
    forgetTyping();
    return desk.resolve(false);
  },
  discard: () => actions.theirs(),
  reassign: () => leave(() => {
    const [choice, deletion] = $("owner").querySelectorAll("form");
    choice.action = `${desk.view.address}/pupil`;
    deletion.action = `${desk.view.address}/delete`;
    choice.elements.was.value = desk.view.pupil;
    $("owner").showModal();
  }),
  keys: () => $("keys").showModal(),
  close: () => document.querySelector("dialog[open]").close(),
};

async function act(action, line = currentLine()) {
  if (moving) return;
  try {
    await actions[action](line);
  } catch (error) {
    showTrouble(error.message);
  }
}

listenToKeys(act);
// A button takes neither the focus nor the selection in the essay, since it is about to act on them.
document.addEventListener("mousedown", (event) => event.target.closest("[data-action]") && event.preventDefault());
document.addEventListener("click", (event) => {
  const chosen = event.target.closest("[data-action]");
  if (chosen) act(chosen.dataset.action, chosen.closest("li"));
});
$("desk").addEventListener("input", () => {
  button("mine").hidden = false;
  if (!desk.queue.length) showStatus("");
});
$("overview").addEventListener("click", (event) => {
  if (!isUnsaved()) return;
  event.preventDefault();
  leave(() => location.assign($("overview").href));
});
addEventListener("beforeunload", (event) => {
  if (!isUnsaved()) return;
  settle();
  event.preventDefault();
});

show("");
watch(() => reporting(desk.refresh().then(() => desk.askAhead())), REFRESH_PAUSE);
