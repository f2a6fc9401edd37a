// Laying out small pictures with captions.

import { color, textScale } from "./colors.js";
import { write } from "./marks.js";

const GAP = 6;

/**
 * The largest boxes of about this shape, with room for a caption below each.
 * @param {number} count
 * @param {{width: number, height: number}} room
 * @param {{aspect: number, captioned: boolean, stretch?: boolean, columns?: number}} wishes
 * @returns {import("./space.js").Box[]}
 */
export function tiles(count, room, { aspect, captioned, stretch, columns }) {
  const caption = captioned ? 15 * textScale() : 0;
  const cell = (/** @type {number} */ across) => [
    room.width / across - GAP,
    room.height / Math.ceil(count / across) - GAP - caption,
  ];
  const fitting = (/** @type {number} */ across) => Math.min(cell(across)[0], cell(across)[1] * aspect);
  const across =
    columns ?? Array.from({ length: count }, (_, i) => i + 1).reduce((a, b) => (fitting(b) > fitting(a) ? b : a), 1);
  const [width, height] = (stretch ? cell(across) : [fitting(across), fitting(across) / aspect]).map((side) =>
    Math.max(side, 1),
  );
  const left = (room.width - across * (width + GAP) + GAP) / 2;
  const top = (room.height - Math.ceil(count / across) * (height + GAP + caption) + GAP) / 2;
  return Array.from({ length: count }, (_, i) => ({
    left: left + (i % across) * (width + GAP),
    top: top + Math.floor(i / across) * (height + GAP + caption),
    width,
    height,
  }));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {import("./space.js").Box} box
 * @param {string} caption
 * @param {boolean} marked
 */
export function frameTile(pen, { left, top, width, height }, caption, marked) {
  Object.assign(pen, {
    strokeStyle: color(marked ? "model" : "line"),
    lineWidth: marked ? 2 : 1,
    fillStyle: color(marked ? "model" : "muted"),
  });
  pen.beginPath();
  pen.rect(left, top, width, height);
  pen.stroke();
  write(pen, caption, left + width / 2, top + height + 9 * textScale(), "center", 11);
}
