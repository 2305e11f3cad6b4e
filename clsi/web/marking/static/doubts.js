// Dismissing "worth another look" from an assignment's page.
import { post } from "./outbox.js";

document.addEventListener("click", ({ target, detail }) => {
  const { essay, label, dismissed } = target.dataset;
  if (dismissed && detail < 2) post(Number(essay), [{ field: "dismissed", value: JSON.parse(dismissed) }], label);
});
