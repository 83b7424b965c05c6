/* Fits tables to the screen. */
/* exported fitTables */

const LEAST_SQUEEZED_PX = 800;

/*
 * No column may be out of sight. A table that is too wide has its long words broken; or on a narrow screen,
 * each of its rows becomes a group of labelled values.
 */
function fitTables() {
  const boxes = [...document.querySelectorAll(".scrolls")];
  const tooWide = () => boxes.filter(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth);
  for (const box of boxes) box.classList.remove("squeezed", "stacked");
  for (const box of tooWide().filter(({ clientWidth }) => clientWidth >= LEAST_SQUEEZED_PX)) box.classList.add("squeezed");
  for (const box of tooWide()) {
    const [heading, ...rows] = box.querySelector("table").rows;
    for (const { cells } of rows) {
      for (const cell of cells) cell.dataset.label = heading.cells[cell.cellIndex].textContent;
    }
    box.classList.add("stacked");
  }
}
