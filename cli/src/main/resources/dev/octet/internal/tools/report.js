"use strict";
for (const button of document.querySelectorAll("#layers th button")) {
  button.addEventListener("click", () => {
    const heading = button.parentElement;
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const compare = (one, other) => {
      const [a, b] = [one, other].map((row) => row.cells[heading.cellIndex]);
      return "value" in a.dataset
        ? a.dataset.value - b.dataset.value || 0 // Two infinities are equal.
        : a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
    };
    const body = document.querySelector("#layers tbody");
    [...body.rows].sort((one, other) => sign * compare(one, other)).forEach((row) => body.append(row));
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  });
}
