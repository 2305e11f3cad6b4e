// Boxes for files, which show what is chosen and take what is dropped.

const MOST_NAMES = 3;

document.addEventListener("change", ({ target: input }) => {
  if (input.type !== "file") return;
  const hint = input.parentNode.querySelector("[data-hint]"), names = [...input.files].map((file) => file.name);
  const more = names.length > MOST_NAMES ? ` … (${names.length})` : "";
  hint.textContent = names.slice(0, MOST_NAMES).join(", ") + more || hint.dataset.hint;
  input.parentNode.classList.toggle("chosen", names.length > 0);
});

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
  input.dispatchEvent(new Event("change", { bubbles: true }));
});
