// Forms and downloads. A refusal is shown in place, and what was typed or chosen stays.
import { Refusal, ask, askJson } from "./server.js";

const MOST_NAMES = 3;

async function attempt(element, work) {
  if (element.ariaBusy === "true") return;
  const holder = element.closest("form, p");
  holder.querySelector(".error")?.remove();
  element.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    holder.append(Object.assign(document.createElement("p"), { className: "error", role: "alert", textContent: error.message }));
  }
  element.ariaBusy = "false";
}

async function submit(form) {
  const body = new FormData(form), { mostBytes, tooLarge } = document.body.dataset;
  const bytes = [...body.values()].reduce((sum, value) => sum + (value.size ?? 0), 0);
  if (bytes > mostBytes) throw new Refusal(tooLarge, 413);
  const { go } = await askJson(form.getAttribute("action"), { method: "POST", body });
  if (go && go !== location.pathname) location.assign(go);
  else location.reload();
  await new Promise(() => {}); // busy until the page is left, so that a second click sends nothing
}

async function download(link) {
  const { response, body } = await ask(link.href, "blob");
  const names = response.headers.get("Content-Disposition");
  const name = names.match(/filename\*=UTF-8''(.+)/) ?? names.match(/filename="?([^";]+)/);
  const href = URL.createObjectURL(body);
  Object.assign(document.createElement("a"), { href, download: decodeURIComponent(name[1].replace(/%(?![\dA-F]{2})/g, "%25")) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function showChosen(input) {
  const hint = input.parentNode.querySelector("[data-hint]"), names = [...input.files].map((file) => file.name);
  const more = names.length > MOST_NAMES ? ` … (${names.length})` : "";
  hint.textContent = names.slice(0, MOST_NAMES).join(", ") + more || hint.dataset.hint;
  input.parentNode.classList.toggle("chosen", names.length > 0);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method === "dialog") return;
  event.preventDefault();
  if (!form.dataset.confirm || confirm(form.dataset.confirm)) attempt(form, () => submit(form));
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[download]");
  if (!link) return;
  event.preventDefault();
  attempt(link, () => download(link));
});

document.addEventListener("change", (event) => event.target.type === "file" && showChosen(event.target));

// Files that miss their box count as essays. The browser would leave the page to show them.
document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  const input = event.target.closest(".drop")?.querySelector("input") ?? document.querySelector(".drops input");
  if (!input) return;
  const files = new DataTransfer();
  const all = [...input.files, ...event.dataTransfer.files];
  for (const file of input.multiple ? all : all.slice(-1)) files.items.add(file);
  input.files = files.files;
  input.closest("details")?.setAttribute("open", "");
  input.scrollIntoView({ block: "nearest" });
  showChosen(input);
});

// A page that the Back button brings out of the browser's memory is out of date.
addEventListener("pageshow", (event) => event.persisted && location.reload());
