// The comment: the machine's draft, until she writes in it.
import { define } from "./actions.js";
import { desk } from "./desk.js";
import { TypedField } from "./typing.js";
import { $, say } from "./words.js";

const PAUSE = 600; // milliseconds
const box = $("comment"), longest = Number(box.dataset.longest);

export const commentField = new TypedField(box, "comment", {
  pause: PAUSE,
  shown: () => desk.work("comment") ?? desk.view.draft,
  save(text, versions) {
    const count = [...text].length;
    $("too-long").textContent = count > longest ? say("too_long", { count, most: longest }) : "";
    if (count > longest) return false;
    if (desk.work("comment") === null && text === desk.view.draft) return true;
    desk.change({ comment: text }, { about: text, kind: "comment", versions });
  },
});

desk.onDraw((view) => {
  const isOwn = desk.work("comment") !== null;
  $("is-draft").hidden = isOwn || !view.draft;
  document.querySelector("[data-action=redraft]").hidden = !isOwn;
  if (!commentField.isTouched) $("too-long").textContent = "";
});

define("comment", ["C"], () => box.focus());

define("redraft", [], () => {
  if (!commentField.commit()) commentField.abandon();
  desk.change({ comment: null });
});
