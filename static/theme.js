// Light or dark: the system's choice, until the button is pressed. It runs before the first paint.

(() => {
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @type {Pick<Storage, "getItem" | "setItem"> | undefined} */
  let storage;
  try {
    storage = localStorage;
  } catch {
    // A browser may deny storage to an embedded page.
  }

  /** @param {string | null | undefined} theme */
  function apply(theme) {
    document.documentElement.dataset.theme = theme ?? (system.matches ? "dark" : "light");
    dispatchEvent(new Event("themechange"));
  }
  apply(storage?.getItem("mlscope.theme"));
  system.addEventListener("change", () => apply(storage?.getItem("mlscope.theme")));
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("#theme"))) return;
    const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    storage?.setItem("mlscope.theme", theme);
    apply(theme);
  });
})();
