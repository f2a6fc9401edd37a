// Pictures with captions.

import { bitmap } from "../plot/bitmap.js";
import { atFrame } from "../plot/marks.js";
import { Sheet } from "../plot/sheet.js";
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
    const { images, captions, marked, colors, columns } = atFrame(spec, scene);
    sheet.onresize = () => draw(scene);
    sheet.paint((pen) => {
      if (!images?.length) return;
      const [count, height, width] = images.shape;
      const strip = bitmap(sheet, images, width, count * height, colors);
      tiles(count, sheet, { aspect: width / height, captioned: captions.length > 0, columns }).forEach((box, i) => {
        pen.imageSmoothingEnabled = box.width < width;
        pen.drawImage(strip, 0, i * height, width, height, box.left, box.top, box.width, box.height);
        frameTile(pen, box, captions[i], marked.includes(i));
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
