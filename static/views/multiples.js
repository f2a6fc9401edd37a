// Small plots side by side, on the same ranges.

import { atFrame, paint } from "../plot/marks.js";
import { Sheet } from "../plot/sheet.js";
import { makeSpace } from "../plot/space.js";
import { frameTile, tiles } from "../plot/tiles.js";

/**
 * @param {HTMLElement} element
 * @returns {View}
 */
export function create(element) {
  const sheet = new Sheet(element);
  /** @type {ViewSpec} */
  let spec;

  /** @param {Scene} scene */
  function draw(scene) {
    const { panels, x, y, equal } = spec;
    const aspect = equal ? Math.abs((x[1] - x[0]) / (y[1] - y[0])) : 1.1;
    sheet.onresize = () => draw(scene);
    sheet.paint((pen) => {
      tiles(panels.length, sheet, { aspect, captioned: true, stretch: !equal }).forEach((box, i) => {
        const { layers, title, marked } = atFrame(panels[i], scene);
        paint(
          pen,
          layers.map((/** @type {Layer} */ layer) => atFrame(layer, scene)),
          makeSpace(box, { range: x }, { range: y }),
          scene,
        );
        frameTile(pen, box, title, marked);
      });
    });
  }

  return {
    update: (next) => sheet.describe((spec = next).title),
    draw,
    svg: () => sheet.svg(),
    destroy: () => sheet.destroy(),
  };
}
