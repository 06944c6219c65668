// What a style sheet cannot do for a small screen, or for a keyboard.
import { all, make } from "./dom.js";

const SMALLEST = 0.7; // a formula shrinks this far to fit, and then scrolls
const SCROLLING = "article :is(.fnn-maths, .table-wrapper, .fnn-html, .fnn-figure, .highlight, pre)";

function fit() {
  const formulas = all("article .fnn-maths");
  formulas.forEach((box) => box.style.removeProperty("--fit"));
  const scales = formulas.map((box) => box.clientWidth / box.scrollWidth);
  formulas.forEach((box, i) => {
    if (scales[i] < 1) box.style.setProperty("--fit", Math.max(SMALLEST, scales[i] - 0.02));
  });
  // Whatever scrolls must take the focus, or a keyboard cannot scroll it.
  const wide = all(SCROLLING).filter((box) => box.scrollWidth > box.clientWidth);
  wide.forEach((box) => (box.tabIndex = 0));
}

export function fitToTheScreen() {
  let width = window.innerWidth;
  document.fonts.ready.then(fit);
  document.addEventListener("toggle", fit, true);
  window.addEventListener("fnn-changed", fit);
  window.addEventListener("resize", () => width !== (width = window.innerWidth) && fit());
}

// A phone shows a table of sentences row by row, with each cell under its column's name.
export function stackWordyTables() {
  const wordy = (cell) => !cell.querySelector(".katex") && cell.textContent.length > 45;
  for (const table of all("article table.docutils")) {
    const [names, cells] = [all("th", table), all("td", table)];
    if (names.length < 3 || table.querySelector("th .katex") || !cells.some(wordy)) continue;
    table.classList.add("fnn-wordy");
    cells.forEach((cell) => (cell.dataset.column = names[cell.cellIndex].textContent.trim()));
  }
}

// On a phone, a figure can be shown at a size that can be read, to scroll sideways.
export function enlargeFigures() {
  for (const image of all("article .fnn-figure > img")) {
    const frame = make("div", { className: "fnn-frame" });
    const button = make("button", { type: "button", className: "fnn-enlarge" }, "Enlarge");
    button.addEventListener("click", () => {
      const large = frame.classList.toggle("fnn-large");
      frame.tabIndex = large ? 0 : -1;
      button.textContent = large ? "Fit to the screen" : "Enlarge";
    });
    image.replaceWith(frame, button);
    frame.append(image);
  }
}

// The theme's two menus open by labels, which a keyboard cannot reach. They also stay open, over
// the text, after a link is chosen.
export function mendMenus() {
  const menus = [
    [".nav-overlay-icon", ".sidebar-drawer", "Lessons and search"],
    [".toc-overlay-icon", ".toc-drawer", "On this page"],
  ];
  for (const [icon, drawer, ariaLabel] of menus) {
    for (const label of all(icon)) {
      const button = make("button", { type: "button", className: label.className, ariaLabel });
      const box = label.control;
      button.append(...label.childNodes);
      label.replaceWith(button);
      button.addEventListener("click", () => {
        box.checked = true;
        document.querySelector(`${drawer} a`)?.focus({ preventScroll: true });
      });
      document.querySelector(drawer).addEventListener("click", ({ target }) => {
        if (target.closest("a")) box.checked = false;
      });
      document.addEventListener("keydown", ({ key }) => {
        if (key !== "Escape" || !box.checked || !button.offsetParent) return;
        box.checked = false;
        button.focus({ preventScroll: true });
      });
    }
  }
}
