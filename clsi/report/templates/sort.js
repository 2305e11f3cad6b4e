const table = document.getElementById("roll");
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

// Cells with `data-sort` sort by that number, and last where it is empty; the others sort by their text.
function compare(a, b, direction) {
  const x = a.dataset.sort, y = b.dataset.sort;
  if (x === undefined) return direction * collator.compare(a.textContent, b.textContent);
  return (x === "") - (y === "") || direction * (x - y);
}

table.tHead.addEventListener("click", (event) => {
  const heading = event.target.closest("th");
  if (!heading) return;
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const column = heading.cellIndex, body = table.tBodies[0];
  body.append(...[...body.rows].sort((a, b) => compare(a.cells[column], b.cells[column], direction)));
});
