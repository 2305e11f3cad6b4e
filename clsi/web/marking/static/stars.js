// The essays and passages that she will show in the lesson.
import { define } from "./actions.js";
import { desk } from "./desk.js";

export function drawStars() {
  for (const star of document.querySelectorAll("[data-action=star]")) {
    star.ariaPressed = String(Boolean(desk.work(star.dataset.star)));
    star.firstElementChild.textContent = desk.work(star.dataset.star) ? "★" : "☆";
  }
}

// The key stars the praise in hand, or else the essay.
define("star", ["S"], (target) => {
  const { star: field } = (target ?? document.querySelector("#remarks .current [data-star]") ?? document.querySelector("[data-star=starred]")).dataset;
  desk.change({ [field]: desk.work(field) ? null : true }, { about: "★" });
});
