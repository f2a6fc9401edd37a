// Where a network's units and connections lie on a sheet, and which connection is under the pointer.

/**
 * @typedef {{layer: number, index: number, x: number, y: number, size: number}} Unit its centre; layer 0 is the inputs
 * @typedef {{from: Unit, to: Unit, column: number}} Edge `column` is its place in the row of Θ that belongs to `to`
 * @typedef {{left: number, right: number, top: number, bottom: number}} Bounds
 */

/**
 * Columns of units, spread over the bounds and centred on one line.
 * @param {number[]} counts
 * @param {Bounds} bounds
 * @param {(layer: number, across: number, down: number) => number} sizeOf given the room that each unit has
 * @returns {Unit[][]}
 */
export function arrange(counts, { left, right, top, bottom }, sizeOf) {
  const rooms = counts.map((count) => (bottom - top) / count);
  const sizes = rooms.map((down, layer) => Math.max(sizeOf(layer, (right - left) / counts.length, down), 4));
  const gap = (right - left - sizes.reduce((sum, size) => sum + size)) / (counts.length - 1);
  let edge = left;
  return counts.map((count, layer) => {
    const [size, x] = [sizes[layer], edge + sizes[layer] / 2];
    const pitch = Math.min(rooms[layer], size * 2.3);
    edge += size + gap;
    const first = (top + bottom - pitch * (count - 1)) / 2;
    return Array.from({ length: count }, (_, index) => ({ layer, index, x, y: first + index * pitch, size }));
  });
}

/**
 * Every connection between neighbouring layers.
 * @param {Unit[][]} layers
 * @param {(from: Unit) => number | null} columnOf null for a unit that feeds nothing
 * @param {(to: Unit) => boolean} [isFed]
 * @returns {Edge[]}
 */
export const connect = (layers, columnOf, isFed = () => true) =>
  layers.slice(1).flatMap((units, before) =>
    units.filter(isFed).flatMap((to) =>
      layers[before].flatMap((from) => {
        const column = columnOf(from);
        return column === null ? [] : [{ from, to, column }];
      }),
    ),
  );

/**
 * @param {number[][][]} matrices
 * @param {Edge} edge
 */
export const entryOf = (matrices, { to, column }) => matrices[to.layer - 1][to.index][column];

/**
 * How boldly to draw a weight, from 0 to 1.
 * @param {number} weight
 */
export const boldness = (weight) => Math.abs(weight) / (Math.abs(weight) + 1.5);

/**
 * @param {Edge[]} edges
 * @param {Span} pixel
 * @param {(edge: Edge, share: number) => Span} pointOn a point along an edge, as it is drawn
 * @param {number} reach in pixels
 */
export function edgeAt(edges, [x, y], pointOn, reach) {
  const PIECES = 12;
  let nearest;
  for (const edge of edges) {
    if (x < edge.from.x || x > edge.to.x) continue;
    for (let piece = 0; piece < PIECES; piece++) {
      const distance = distanceTo([x, y], pointOn(edge, piece / PIECES), pointOn(edge, (piece + 1) / PIECES));
      if (distance < reach) [nearest, reach] = [edge, distance];
    }
  }
  return nearest;
}

/**
 * From a point to a straight piece.
 * @param {Span} point
 * @param {Span} start
 * @param {Span} end
 */
function distanceTo([x, y], [x0, y0], [x1, y1]) {
  const [across, down] = [x1 - x0, y1 - y0];
  const share = Math.min(Math.max(((x - x0) * across + (y - y0) * down) / (across ** 2 + down ** 2), 0), 1);
  return Math.hypot(x - x0 - share * across, y - y0 - share * down);
}

const SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉";
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** @param {number} index */
export const sub = (index) => [...String(index)].map((digit) => SUBSCRIPTS[Number(digit)]).join("");

/** @param {number} layer counted from 1, as the course does */
export const ofLayer = (layer) => `⁽${SUPERSCRIPTS[layer]}⁾`;

/**
 * A number in about five characters, for a crowded picture.
 * @param {number} value
 */
export function short(value) {
  const size = Math.abs(value);
  if (!Number.isFinite(value)) return "–";
  if (size >= 1e4 || (size > 0 && size < 0.001)) return value.toExponential(0).replace("+", "").replaceAll("-", "−");
  return (Number.isInteger(value) ? String(value) : value.toFixed(size < 1 ? 3 : size < 100 ? 2 : 0)).replace("-", "−");
}
