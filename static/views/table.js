// A table of numbers or words, with cells shaded or lit.

import { fill, h, say } from "../lab/dom.js";
import { format } from "../lab/format.js";
import { rowsOf } from "../lab/typed.js";
import { atFrame } from "../plot/marks.js";

/**
 * @param {HTMLElement} element
 * @returns {View}
 */
export function create(element) {
  /** @type {ViewSpec} */
  let spec;
  /** @type {HTMLElement[][]} */
  let grid = [];
  let built = "";
  Object.assign(element, { tabIndex: 0, role: "region" });

  /**
   * @param {ViewSpec} table
   * @param {any[][]} values
   */
  function build({ columns, rows, corner }, values) {
    grid = values.map((row) => row.map((value) => h("td", { class: typeof value === "string" && "words" })));
    const heads = Array.from(columns, (name, j) =>
      h("th", { scope: "col", class: typeof values[0]?.[j] === "string" && "words" }, name),
    );
    const head = heads.length > 0 && h("thead", {}, h("tr", {}, rows.length > 0 && h("td", {}, corner), ...heads));
    const body = grid.map((cells, i) => h("tr", {}, rows.length > 0 && h("th", { scope: "row" }, rows[i]), ...cells));
    fill(element, h("table", { class: heads.length > 7 && "dense" }, head, h("tbody", {}, ...body)));
  }

  /** @param {Scene} scene */
  function draw(scene) {
    const table = atFrame(spec, scene);
    const values = rowsOf(table.cells);
    const heat = table.heat && rowsOf(table.heat);
    const key = JSON.stringify([table.columns, table.rows, table.corner, values.map((row) => row.length)]);
    if (built !== key) build(table, values);
    built = key;
    grid.forEach((cells, i) =>
      cells.forEach((cell, j) => {
        say(cell, values[i][j] == null ? "" : format(values[i][j], table.digits));
        const lit = table.marked.some(
          (/** @type {Span} */ [row, column]) => [i, -1].includes(row) && [j, -1].includes(column),
        );
        cell.classList.toggle("lit", lit);
        cell.style.background = heat
          ? `color-mix(in srgb, var(--class-0) ${Math.round(heat[i][j] / 5)}%, transparent)`
          : "";
      }),
    );
  }

  return { update: (next) => element.setAttribute("aria-label", (spec = next).title), draw };
}
