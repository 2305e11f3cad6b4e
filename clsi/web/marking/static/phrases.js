// Her bank of phrases. Each [data-phrases] names the field that it writes into.
import { address, postJson } from "./server.js";
import { $, button, element, say, showTrouble } from "./words.js";

const banks = [...document.querySelectorAll("[data-phrases]")];
let phrases = JSON.parse($("desk").dataset.bank);

async function store(text, kept) {
  try {
    ({ phrases } = await postJson(address("/phrases"), { text, kept }));
    draw();
  } catch (error) {
    showTrouble(error.message);
  }
}

// At the caret if she is writing there, and else at the end.
function insert(field, text) {
  const [start, end] = document.activeElement === field ? [field.selectionStart, field.selectionEnd] : [field.value.length, field.value.length];
  field.setRangeText(text, start, end, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function draw() {
  for (const bank of banks) {
    const field = $(bank.dataset.phrases);
    const chosen = () => (field.value.slice(field.selectionStart, field.selectionEnd) || field.value).trim();
    const keep = button(say("keep_phrase"), () => chosen() && store(chosen(), true), "link");
    keep.title = say("keep_phrase_hint");
    bank.replaceChildren(keep, ...phrases.map((text) => element("span", {},
      Object.assign(button(text, () => insert(field, text)), { title: text }),
      Object.assign(button("×", () => confirm(say("sure_phrase", { text })) && store(text, false)), { ariaLabel: say("drop_phrase") }))));
  }
}

for (const bank of banks) bank.addEventListener("mousedown", (event) => event.preventDefault());
draw();
