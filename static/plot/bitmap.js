// Arrays of bytes as pictures.

import { colorTable } from "./colors.js";

/** @type {WeakMap<object, {canvas: HTMLCanvasElement, inputs: unknown[]}>} */
const made = new WeakMap();

/**
 * A canvas with one pixel a cell, first row at the top.
 * @param {object} owner whatever shows it; each owner reuses one canvas
 * @param {Numbers} bytes one for each cell, or three or four channels
 * @param {number} width
 * @param {number} height
 * @param {string} colors
 * @param {Numbers} [strength] a byte of opacity for each cell
 */
export function bitmap(owner, bytes, width, height, colors, strength) {
  const table = colorTable(colors);
  const inputs = [bytes, table, strength];
  const last = made.get(owner);
  if (last?.inputs.every((input, i) => input === inputs[i])) return last.canvas;

  const image = new ImageData(width, height);
  const { data } = image;
  const cells = width * height;
  const depth = bytes.length / cells;
  if (depth === 1) {
    const pixels = new Uint32Array(data.buffer);
    for (let i = 0; i < cells; i++) pixels[i] = table[bytes[i]];
  } else {
    data.fill(255);
    for (let i = 0; i < cells; i++) for (let c = 0; c < depth; c++) data[4 * i + c] = bytes[depth * i + c];
  }
  if (strength) for (let i = 0; i < cells; i++) data[4 * i + 3] = strength[i];

  const canvas = last?.canvas ?? document.createElement("canvas");
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  made.set(owner, { canvas, inputs });
  return canvas;
}
