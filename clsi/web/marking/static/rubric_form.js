// The rubric's form: its rows, and the full mark that they add up to.
import { $ } from "./words.js";

const form = $("rubric");
let isEdited = false;

function addUp() {
  const fulls = [...form.querySelectorAll("[name='traits.full']")].map((input) => Number(input.value.normalize("NFKC")) || 0);
  $("full").textContent = +fulls.reduce((sum, full) => sum + full, 0).toFixed(6);
}

form.addEventListener("click", ({ target, detail }) => {
  if (detail > 1) return;
  if (target.matches("[data-remove]")) target.closest("li").remove();
  if (target.dataset.add) {
    $(target.dataset.add).append($(`new-${target.dataset.add}`).content.cloneNode(true));
    $(target.dataset.add).lastElementChild.querySelector("input").focus();
  }
  addUp();
});
form.addEventListener("input", () => {
  isEdited = true;
  addUp();
});
// Enter in the middle of a long form is not her word that it is done.
form.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("input") && event.preventDefault());
form.addEventListener("submit", () => (isEdited = false));
addEventListener("beforeunload", (event) => isEdited && event.preventDefault());
addUp();
