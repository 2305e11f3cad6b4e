// What every page does: forms, downloads, and keeping itself up to date without losing what she has typed.
import "./drops.js";
import { outbox, pending, send } from "./outbox.js";
import { address, ask, askJson, renewed, watch } from "./server.js";
import { storage } from "./storage.js";
import { $, element, say, showTrouble } from "./words.js";

const REFRESH_PAUSE = 1000; // milliseconds
const edited = new WeakSet(); // forms that hold something of hers which is not yet sent
const sources = new Map(); // by id: each part as the server wrote it
const offered = new Set(); // the mends that this page offers to undo
const partsOf = (page) => [...page.querySelectorAll("[data-live]")];
const isLive = partsOf(document).length > 0;
let stamp = document.body.dataset.stamp, turn = 0;
for (const part of partsOf(document)) sources.set(part.id, part.outerHTML);

// Draw again each [data-live] part that has changed. Unless `now`, one that she is working in waits.
async function redraw(now) {
  const asked = ++turn, { body, response } = await ask(renewed(location.href), "text");
  if (asked !== turn) return;
  if (response.redirected) return location.replace(response.url);
  const fresh = new DOMParser().parseFromString(body, "text/html"), focused = document.activeElement;
  let isWhole = true;
  for (const part of partsOf(fresh).filter((one) => sources.get(one.id) !== one.outerHTML || (now && $(one.id).contains(now)))) {
    const old = $(part.id);
    if (!now && (old.querySelector("[aria-busy=true]") || (old.contains(focused) && focused.matches("input, textarea, select")))) {
      isWhole = false;
      continue;
    }
    sources.set(part.id, part.outerHTML);
    carryOver(old, part);
    old.replaceWith(part);
  }
  if (focused.isConnected) focused.focus({ preventScroll: true });
  if (isWhole) stamp = fresh.body.dataset.stamp;
  document.title = fresh.title;
  offerUndo();
}

// Only the first page after a mend offers to undo it. On a later one, the offer would seem to be about that page.
function offerUndo() {
  const offer = $("last-mend")?.querySelector("form"), mend = offer?.getAttribute("action");
  if (!offer || offered.has(mend)) return;
  if (storage.get("offered") === mend) return offer.remove();
  offered.add(mend);
  storage.set("offered", mend);
}

function carryOver(old, part) {
  const twin = (one, name) => [...part.querySelectorAll(one.localName)].find((other) => name(other) === name(one));
  for (const box of old.querySelectorAll("details[id]")) twin(box, (one) => one.id)?.toggleAttribute("open", box.open);
  for (const form of old.querySelectorAll("form")) {
    if (edited.has(form)) twin(form, (one) => renewed(one.getAttribute("action")))?.replaceWith(form);
  }
}

async function attempt(control, work) {
  if (control.ariaBusy === "true") return;
  const holder = control.closest("form, p");
  holder.querySelector(".error")?.remove();
  control.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    holder.append(element("span", { className: "error", role: "alert" }, error.message));
    holder.lastChild.scrollIntoView({ block: "nearest" });
  }
  control.ariaBusy = "false";
}

// The answer may name a page to `go` to, or with an empty one ask for this page anew. It may also be a question:
// her yes sends the form again, with `sure`.
async function submit(form, submitter, sure = false) {
  const body = new FormData(form, submitter), { mostBytes, mostText, tooLarge } = document.body.dataset;
  const values = [...body.values()], count = Math.max(0, ...values.map((value) => value.length ?? 0));
  if (values.reduce((sum, value) => sum + (value.size ?? 0), 0) > mostBytes) throw new Error(tooLarge);
  if (count > mostText) throw new Error(say("too_long", { count, most: mostText }));
  if (sure) body.set("sure", "yes");
  await send();
  let answer;
  try {
    answer = await askJson(renewed(submitter?.getAttribute("formaction") ?? form.getAttribute("action")), { method: "POST", body });
  } catch (error) {
    if (!error.question) throw error;
    return confirm(error.message) && submit(form, submitter, true);
  }
  edited.delete(form);
  if (answer.farewell) return document.body.replaceChildren(element("p", { className: "card", id: "farewell" }, answer.farewell));
  const isHere = !("go" in answer) || (answer.go && renewed(answer.go) === renewed(location.pathname));
  const goHome = (error) => (error.status === 404 ? location.assign(address("/")) : Promise.reject(error)); // an undo took this page away
  if (isHere) return isLive && redraw(form).catch(goHome);
  location.assign(renewed(answer.go || location.pathname));
  await new Promise(() => {}); // busy until the page is left, so that a second click sends nothing
}

async function download(link) {
  if (!(await send())) throw new Error(say("unsaved_count", { count: pending().length }));
  const { response, body } = await ask(renewed(link.href), "blob");
  const names = response.headers.get("Content-Disposition");
  const name = names.match(/filename\*=UTF-8''(.+)/) ?? names.match(/filename="?([^";]+)/);
  const href = URL.createObjectURL(body);
  element("a", { href, download: decodeURIComponent(name[1].replace(/%(?![\dA-F]{2})/g, "%25")) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

for (const type of ["input", "change"]) document.addEventListener(type, ({ target }) => target.form && edited.add(target.form));

document.addEventListener("submit", (event) => {
  const form = event.target, question = event.submitter?.dataset.confirm;
  if (form.method === "dialog") return;
  event.preventDefault();
  if (!question || confirm(question)) attempt(form, () => submit(form, event.submitter));
});

// The second click of a double click would fall on whatever has come to lie under the pointer.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/']");
  if (event.detail > 1 && event.target.closest("a, button")) return event.preventDefault();
  if (link) link.setAttribute("href", renewed(link.href));
  if (!link?.hasAttribute("download")) return;
  event.preventDefault();
  attempt(link, () => download(link));
});

// Until every script has run, a click on a control would be lost.
document.addEventListener("DOMContentLoaded", () => document.body.classList.add("ready"));

// A page that the Back button brings out of the browser's memory is out of date.
addEventListener("pageshow", (event) => event.persisted && location.reload());

async function keepUp() {
  if ($("farewell") || document.querySelector("form[aria-busy=true]")) return;
  try {
    if ((await askJson(address("/stamp"))).stamp !== stamp) await redraw(null);
    showTrouble("");
  } catch (error) {
    if (!$("farewell")) showTrouble(error.message);
  }
}

if (isLive) {
  offerUndo();
  outbox.addEventListener("saved", () => pending().length || keepUp());
  watch(keepUp, REFRESH_PAUSE);
}
