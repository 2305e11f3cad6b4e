// The scripts' texts, which are the catalogue's table [browser], and elements that hold text.

const WORDS = JSON.parse(document.body.dataset.words);

export const say = (key, values = {}) => WORDS[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);

export const $ = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A button that a double click presses once.
export const button = (label, press, className = "") =>
  element("button", { type: "button", className, onclick: (event) => event.detail > 1 || press() }, label);

export function showTrouble(text) {
  $("trouble").textContent = text;
  $("trouble").hidden = !text;
}
