// Plotly's typed arrays, as the browser's own.

/** @type {Record<string, new (buffer: ArrayBuffer) => Numbers>} */
const TYPES = { u1: Uint8Array, i4: Int32Array, f4: Float32Array, f8: Float64Array };

/**
 * Replaces each `{dtype, shape, bdata}` within, in place.
 * @param {any} value
 * @returns {any}
 */
export function decode(value) {
  if (value === null || typeof value !== "object") return value;
  if (typeof value.bdata === "string" && value.dtype in TYPES) {
    const text = atob(value.bdata);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return Object.assign(new TYPES[value.dtype](bytes.buffer), { shape: value.shape.split(",").map(Number) });
  }
  for (const key in value) value[key] = decode(value[key]);
  return value;
}

/**
 * A two-dimensional array as a list of rows.
 * @param {any} matrix a typed array with a shape, or rows already
 * @returns {any[][]}
 */
export function rowsOf(matrix) {
  if (!matrix.shape) return matrix;
  const [height, width] = matrix.shape;
  return Array.from({ length: height }, (_, row) => [...matrix.subarray(row * width, (row + 1) * width)]);
}
