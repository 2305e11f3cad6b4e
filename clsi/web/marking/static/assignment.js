// The parts of an assignment's page that follow the machine. Forms that may be half filled in are left alone.
import { ask, askJson, watch } from "./server.js";

const trouble = Object.assign(document.createElement("p"), { className: "error", role: "alert" });
document.querySelector("main").prepend(trouble);

async function refresh() {
  const totals = document.getElementById("totals");
  const { stamp } = await askJson(`${location.pathname}/stamp`);
  if (stamp === totals.dataset.stamp || document.querySelector("[aria-busy=true]")) return;
  const fresh = new DOMParser().parseFromString((await ask(location.pathname, "text")).body, "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const now = fresh.getElementById(part.id);
    if (!part.isEqualNode(now)) part.replaceWith(now);
  }
  document.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
}

watch(() => refresh().then(() => "", (error) => error.message).then((text) => (trouble.textContent = text)), 1000);
