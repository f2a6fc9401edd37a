// The theme's colours, for painting. They are defined once, in css/base.css.

const CLASSES = 10;

/** @type {Map<string, string>} */
const tokens = new Map();
/** @type {Map<string, Uint32Array>} */
const tables = new Map();

addEventListener("themechange", () => [tokens, tables].forEach((cache) => cache.clear()));

/** @param {string} name */
function token(name) {
  if (!tokens.has(name))
    tokens.set(name, getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim());
  return tokens.get(name) ?? "";
}

/** @param {string | number} name a colour of the theme, or a class */
export const color = (name) => token(typeof name === "number" ? `class-${name % CLASSES}` : name);

/** Text in plots grows in projector mode. */
export const textScale = () => (document.body.classList.contains("projector") ? 1.4 : 1);

/** @param {number} size */
export const font = (size, weight = 450) => `${weight} ${size * textScale()}px ${token("sans")}`;

/** @param {string} hex */
const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/**
 * For each byte, its pixel as `ImageData` stores it.
 * @param {string} name diverging, sequential, grey or classes
 */
export function colorTable(name) {
  const paper = color("paper");
  const known = tables.get(name);
  if (known) return known;
  const ramps = { diverging: [color(0), paper, color(1)], sequential: [paper, color(0)], grey: ["#000000", "#ffffff"] };
  const stops = ramps[/** @type {keyof ramps} */ (name)]?.map(channels);
  const pixels = new Uint8ClampedArray(256 * 4);
  for (let byte = 0; byte < 256; byte++)
    pixels.set([...(stops ? blend(stops, byte / 255) : channels(color(byte))), 255], byte * 4);
  const table = new Uint32Array(pixels.buffer);
  tables.set(name, table);
  return table;
}

/**
 * @param {number[][]} stops
 * @param {number} share
 */
function blend(stops, share) {
  const place = share * (stops.length - 1);
  const low = Math.min(Math.floor(place), stops.length - 2);
  return stops[low].map((channel, i) => channel + (stops[low + 1][i] - channel) * (place - low));
}

/**
 * @param {string} colors
 * @param {number} byte
 */
export const shade = (colors, byte) => `rgb(${new Uint8Array(colorTable(colors).buffer, byte * 4, 3).join()})`;
