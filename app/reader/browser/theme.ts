// Runs before the first paint, so that a chosen theme never flashes the other one.
const KEY = "dreamwiki-theme";
const { dataset } = document.documentElement;
dataset.scripted = "";

try {
  const chosen = localStorage.getItem(KEY);
  if (chosen) dataset.theme = chosen;
} catch {
  // Storage may be forbidden, and then the system's theme holds.
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element && target.closest("#theme"))) return;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  dispatchEvent(new Event("themechange"));
  try {
    localStorage.setItem(KEY, dataset.theme);
  } catch {
    // The choice then lasts for this page alone.
  }
});
