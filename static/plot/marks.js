// Painting layers, on a canvas or on anything with the same methods.

import { countUpTo } from "../lab/run.js";
import { bitmap } from "./bitmap.js";
import { color, font } from "./colors.js";
import { points } from "./points.js";

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {import("./space.js").Space} Space */
/** @typedef {(pen: Pen, layer: Layer, space: Space, scene: Scene) => void} Painter */

const DASH = [6, 5];

/**
 * A layer, panel or view with this frame's values.
 * @template {Json} T
 * @param {T} declared
 * @param {Scene} scene
 * @returns {T}
 */
export const atFrame = (declared, scene) => ({ declared, ...declared, ...scene.frame?.picture[declared.id] });

/**
 * @param {Pen} pen
 * @param {Layer[]} layers with this frame's values
 * @param {Space} space
 * @param {Scene} scene
 */
export function paint(pen, layers, space, scene) {
  pen.save();
  pen.beginPath();
  pen.rect(space.left, space.top, space.width, space.height);
  pen.clip();
  pen.lineJoin = pen.lineCap = "round";
  for (const layer of layers) {
    if (layer.hidden) continue;
    pen.globalAlpha = layer.opacity ?? 1;
    pen.strokeStyle = pen.fillStyle = color(layer.color ?? "ink");
    pen.setLineDash(layer.dash ? DASH : []);
    const crowd = layer.kind === "points" && layer.x.length > 200 && "canvas" in pen;
    if (crowd && layer.declared && !scene.frame?.picture[layer.id]) stillPoints(pen, layer, space);
    else PAINTERS[layer.kind](pen, layer, space, scene);
  }
  pen.restore();
}

/** @type {WeakMap<object, {key: string, canvas: HTMLCanvasElement}>} */
const stills = new WeakMap();

/**
 * Points that never move are painted once and then copied, which costs the same however many they are.
 * @param {Pen} pen
 * @param {Layer} layer
 * @param {Space} space
 */
function stillPoints(pen, layer, space) {
  const { width, height } = pen.canvas;
  const key = JSON.stringify([space, width, height, color("paper")]);
  let still = stills.get(layer.declared);
  if (still?.key !== key) {
    const canvas = Object.assign(still?.canvas ?? document.createElement("canvas"), { width, height });
    const own = /** @type {Pen} */ (canvas.getContext("2d"));
    own.setTransform(pen.getTransform());
    own.globalAlpha = layer.opacity;
    points(own, layer, space);
    stills.set(layer.declared, (still = { key, canvas }));
  }
  pen.save();
  pen.resetTransform();
  pen.globalAlpha = 1;
  pen.drawImage(still.canvas, 0, 0);
  pen.restore();
}

/** @type {Painter} */
function line(pen, layer, space, scene) {
  for (const other of (layer.compared && scene.others) || []) {
    const theirs = other.frame?.picture[layer.id];
    if (theirs?.compared !== layer.compared) continue;
    pen.save();
    pen.strokeStyle = color(other.tint ?? "muted");
    pen.setLineDash(DASH);
    line(pen, { ...layer, ...theirs, compared: "", width: 1.5 }, space, other);
    pen.restore();
  }
  const { x, y, group, width, arrow, fill, opacity } = layer;
  const count = Math.min(x.length, y.length);
  for (let first = 0, piece = 0; first < count; first++) {
    let stop = first;
    while (stop < count && !Number.isNaN((x[stop] ?? NaN) + (y[stop] ?? NaN))) stop++;
    if (stop === first) continue;
    if (group) pen.strokeStyle = pen.fillStyle = color(group[piece]);
    const thickness = width[piece++] ?? width;
    tracePath(pen, space, x, y, first, stop);
    if (fill) {
      pen.globalAlpha = fill;
      pen.fill();
      pen.globalAlpha = opacity;
    }
    if (thickness > 0) {
      pen.lineWidth = thickness;
      pen.stroke();
    }
    if (arrow && stop - first > 1)
      arrowHead(pen, space.x(x[stop - 2]), space.y(y[stop - 2]), space.x(x[stop - 1]), space.y(y[stop - 1]));
    first = stop;
  }
}

/**
 * Begins a path through some of the points, leaving out those within a pixel of the one before.
 * @param {Pen} pen
 * @param {Space} space
 * @param {Numbers} x
 * @param {Numbers} y
 * @param {number} first
 * @param {number} stop
 */
function tracePath(pen, space, x, y, first, stop) {
  let [lastLeft, lastTop] = [space.x(x[first]), space.y(y[first])];
  pen.beginPath();
  pen.moveTo(lastLeft, lastTop);
  for (let i = first + 1; i < stop; i++) {
    const left = space.x(x[i]);
    const top = space.y(y[i]);
    if (Math.abs(left - lastLeft) + Math.abs(top - lastTop) < 1 && i < stop - 1) continue;
    pen.lineTo((lastLeft = left), (lastTop = top));
  }
}

/**
 * @param {Pen} pen
 * @param {number} x0
 * @param {number} y0
 * @param {number} x1
 * @param {number} y1
 */
function arrowHead(pen, x0, y0, x1, y1) {
  const angle = Math.atan2(y1 - y0, x1 - x0);
  const size = Math.min(5 + 2 * pen.lineWidth, Math.hypot(x1 - x0, y1 - y0));
  pen.beginPath();
  pen.moveTo(x1, y1);
  for (const turn of [-0.45, 0.45]) pen.lineTo(x1 - size * Math.cos(angle + turn), y1 - size * Math.sin(angle + turn));
  pen.closePath();
  pen.fill();
}

/**
 * A curve's values, and how many of them the scene has reached.
 * @param {Layer} layer
 * @param {Scene} scene
 */
export function curveOf(layer, { run, frame }) {
  const { at = [], values: y = [] } = run.series.get(layer.y) ?? {};
  const x = layer.x ? (run.series.get(layer.x)?.values ?? []) : at;
  return { x, y, z: run.series.get(layer.z)?.values ?? [], done: countUpTo(at, frame?.reached ?? -1, Number) };
}

/** @type {Painter} */
function curve(pen, layer, space, scene) {
  const compared = layer.color !== "faint" && scene.others ? [...scene.others, scene] : [scene];
  for (const one of compared) {
    const { x, y, done } = curveOf(layer, one);
    const tint = layer.tinted ? one.tint : undefined;
    const behind = !layer.tinted && one !== scene;
    const opacity = layer.opacity * (behind ? 0.35 : 1);
    pen.strokeStyle = pen.fillStyle = color(tint ?? layer.color);
    pen.setLineDash(layer.dash ? DASH : []);
    pen.lineWidth = layer.width;
    if (layer.ahead && done < y.length) {
      pen.globalAlpha = opacity * 0.25;
      tracePath(pen, space, x, y, Math.max(done - 1, 0), y.length);
      pen.stroke();
    }
    if (!done) continue;
    pen.globalAlpha = opacity;
    tracePath(pen, space, x, y, 0, done);
    pen.stroke();
    if (behind) continue;
    pen.setLineDash([]);
    const dots = { ...layer, color: tint ?? layer.color };
    if (layer.dots) points(pen, { ...dots, x: x.slice(0, Math.min(done, 120)), y, size: 2.2 }, space);
    if (layer.width > 1)
      points(pen, { ...dots, x: [x[done - 1]], y: [y[done - 1]], size: 4.5, outline: "paper" }, space);
  }
}

/** @type {Painter} */
function field(pen, layer, space) {
  const { z, extent, colors, strength } = layer;
  if (!z) return;
  const [left, right, first, last] = [space.x(extent[0]), space.x(extent[1]), space.y(extent[2]), space.y(extent[3])];
  const image = bitmap(layer.declared ?? layer, z, z.shape[1], z.shape[0], colors, strength);
  pen.save();
  pen.imageSmoothingEnabled = layer.smooth;
  pen.transform((right - left) / image.width, 0, 0, (last - first) / image.height, left, first);
  pen.drawImage(image, 0, 0);
  pen.restore();
}

/** @type {Painter} */
function bars(pen, { at, size, base, width, horizontal, group }, space) {
  for (let i = 0; i < Math.min(at.length, size.length); i++) {
    const foot = base[i] ?? base;
    const [sides, ends] = [
      [at[i] - width / 2, at[i] + width / 2],
      [foot, foot + size[i]],
    ];
    const [x0, x1] = (horizontal ? ends : sides).map(space.x);
    const [y0, y1] = (horizontal ? sides : ends).map(space.y);
    if (group) pen.fillStyle = color(group[i]);
    pen.fillRect(Math.min(x0, x1), Math.min(y0, y1), Math.abs(x1 - x0), Math.abs(y1 - y0));
  }
}

/** @type {Painter} */
function rule(pen, { x, y, label, width }, space) {
  if (x == null && y == null) return;
  const [right, bottom] = [space.left + space.width, space.top + space.height];
  const [x0, y0, x1, y1] =
    x == null ? [space.left, space.y(y), right, space.y(y)] : [space.x(x), space.top, space.x(x), bottom];
  pen.lineWidth = width;
  pen.beginPath();
  pen.moveTo(x0, y0);
  pen.lineTo(x1, y1);
  pen.stroke();
  const inward = x == null || x0 > space.left + space.width * 0.7;
  write(pen, label, inward ? x1 - 5 : x0 + 5, x == null ? y0 - 9 : y0 + 10, inward ? "right" : "left");
}

/** @type {Painter} */
function text(pen, { x, y, text, size, align, shift }, space) {
  for (let i = 0; i < text.length; i++)
    write(pen, text[i], space.x(x[i]) + shift[0], space.y(y[i]) + shift[1], align, size);
}

/**
 * Text in the pen's fill colour, with a halo that keeps it readable over marks.
 * @param {Pen} pen
 * @param {string} words
 * @param {number} left
 * @param {number} top
 * @param {CanvasTextAlign} align
 */
export function write(pen, words, left, top, align, size = 12) {
  if (!words) return;
  pen.save();
  Object.assign(pen, {
    font: font(size),
    textAlign: align,
    textBaseline: "middle",
    lineWidth: 3,
    strokeStyle: color("paper"),
  });
  pen.setLineDash([]);
  pen.strokeText(words, left, top);
  pen.fillText(words, left, top);
  pen.restore();
}

/** @type {Record<string, Painter>} */
const PAINTERS = { points, line, curve, field, bars, rule, text };
