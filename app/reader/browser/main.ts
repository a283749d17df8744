import { markQuotedLines, previewCitations } from "./citations.js";
import { part } from "./dom.js";
import { showMap, showNeighbourhood } from "./map.js";
import { followRuns } from "./runs.js";
import { setUpSearch } from "./search-dialog.js";
import { nameCells, setUpTable } from "./tables.js";

const menu = part("#menu");
menu.addEventListener("click", () => {
  menu.ariaExpanded = String(document.body.classList.toggle("menu-open"));
});

const tree = part(".tree");
const currentTop = tree.querySelector("[aria-current]")?.getBoundingClientRect().top;
if (currentTop && currentTop > 0.8 * innerHeight) tree.scrollTop = currentTop - innerHeight / 2;

setUpSearch();
previewCitations();
markQuotedLines();
document.querySelectorAll<HTMLElement>(".view-page .table").forEach(setUpTable);
document.querySelectorAll<HTMLTableElement>(".results table").forEach(nameCells);

const neighbourhood = document.querySelector<HTMLCanvasElement>("#neighbourhood");
if (neighbourhood) showNeighbourhood(neighbourhood);
const map = document.querySelector<HTMLCanvasElement>("#map");
if (map) void showMap(map);
const runs = document.querySelector<HTMLElement>("#runs");
if (runs) followRuns(runs);
