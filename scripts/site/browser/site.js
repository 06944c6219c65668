// Runs on every page.
import { previewEquations } from "./equations.js";
import { all } from "./dom.js";
import { enlargeFigures, fitToTheScreen, mendMenus, stackWordyTables } from "./layout.js";
import { showProgress } from "./progress.js";

showProgress();
previewEquations();
enlargeFigures();
stackWordyTables();
fitToTheScreen();
mendMenus();
all("[data-print]").forEach((button) => button.addEventListener("click", () => window.print()));

// The search page quotes the text around a word. A formula holds its text three times, and a fold
// holds imports or a solution.
if (typeof Search !== "undefined") {
  const toText = Search.htmlToText;
  Search.htmlToText = (html, anchor) =>
    toText(html.replace(/<math.*?<\/math>|<details.*?<\/details>/gs, ""), anchor);
}
