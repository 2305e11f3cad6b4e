// Where two tabs changed the same field, the book has kept both values. She chooses.
import { desk } from "./desk.js";
import { $, button, element, say } from "./words.js";

// By the name of a field, up to any "/": its value in words.
export const describe = {
  mark: (mark) => say("about_mark", { mark: mark?.points ?? "—" }),
  comment: (text) => text ?? say("the_draft"),
  decision: (word) => say(word ?? "undecided"),
  own: (own) => (own ? [own.found, own.suggested !== null && `→ ${own.suggested}`, own.note].filter(Boolean).join(" ") : say("removed")),
};

function choice(name, { field, value }) {
  const words = describe[field.split("/")[0]] ?? ((any) => Object.values(typeof any === "object" ? (any ?? ["—"]) : [any]).join(" "));
  const choose = (chosen) => () => desk.commit() && desk.change({ [name]: null, [field]: chosen }, { about: words(chosen) });
  const side = (label, one) => element("div", { className: "row" }, element("q", {}, words(one)), button(say(label), choose(one)));
  const saved = desk.work(field), areTexts = typeof saved === "string" && typeof value === "string" && field === "comment";
  return element("div", {}, element("b", {}, say("clash")), side("keep_saved", saved), side("use_other", value),
    areTexts ? button(say("keep_both"), choose(`${saved}\n${value}`)) : "");
}

let drawn = "";
desk.onDraw((view) => {
  const names = Object.keys(view.work).filter((name) => name.startsWith("clash/") && desk.work(name));
  const state = JSON.stringify(names.map((name) => [name, desk.work(desk.work(name).field)]));
  if (state !== drawn) $("conflict").replaceChildren(...names.map((name) => choice(name, desk.work(name))));
  drawn = state;
  $("conflict").hidden = !names.length;
});
