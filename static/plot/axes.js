// A plot's axes, grid and zoom, by Plotly. The marks are painted on a canvas above it.

import { h } from "../lab/dom.js";
import { color, textScale } from "./colors.js";
import { asText, baseLayout, CONFIG, loadPlotly, throttled } from "./plotly.js";

/** @typedef {import("./space.js").Extent} Extent */

/**
 * The plotting area. Margins are fixed, so the canvas knows them before Plotly has loaded.
 * @param {ViewSpec} spec
 * @param {number} width
 * @param {number} height
 */
export function boxOf({ x, y }, width, height) {
  const longest = Math.max(4, ...y.ticks.map((/** @type {[number, string]} */ [, label]) => label.length));
  const left = y.hidden ? 6 : Math.min(((y.title ? 24 : 8) + 6.4 * longest) * textScale(), width * 0.45);
  const bottom = x.hidden ? 6 : (x.title ? 38 : 22) * textScale();
  return {
    left: Math.round(left),
    top: 6,
    width: Math.max(width - Math.round(left) - 10, 10),
    height: Math.max(height - Math.round(bottom) - 6, 10),
  };
}

export class Axes {
  element = h("div", { class: "axes", "aria-hidden": "true" });
  #shown = "";
  #later = throttled(120);
  #listening = false;

  /** @param {(across: Span, up: Span) => void} zoomed */
  constructor(zoomed) {
    this.zoomed = zoomed;
  }

  /**
   * @param {ViewSpec} spec
   * @param {import("./space.js").Space} space
   * @param {{width: number, height: number}} size
   * @param {boolean} zoomable
   */
  show(spec, space, { width, height }, zoomable) {
    if (width < 40 || height < 40) return;
    const layout = {
      ...baseLayout(),
      width,
      height,
      margin: {
        l: space.left,
        t: space.top,
        r: width - space.left - space.width,
        b: height - space.top - space.height,
        autoexpand: false,
      },
      dragmode: zoomable && "zoom",
      hovermode: false,
      xaxis: axisOf(spec.x, space.across, space.width / 75),
      yaxis: axisOf(spec.y, space.up, space.height / 45),
    };
    if (this.#shown === (this.#shown = JSON.stringify(layout))) return;
    this.#later(async (plotly) => {
      if (!this.element.isConnected) return;
      await plotly.react(this.element, [], layout, CONFIG);
      if (!this.#listening)
        for (const event of ["plotly_relayout", "plotly_relayouting"]) this.#graph.on(event, () => this.#report());
      this.#listening = true;
    });
  }

  get #graph() {
    return /** @type {any} */ (this.element);
  }

  #report() {
    const [across, up] = ["xaxis", "yaxis"].map((name) => {
      const { range, type } = this.#graph.layout[name];
      return type === "log" ? range.map((/** @type {number} */ power) => 10 ** power) : [...range];
    });
    this.zoomed(across, up);
  }

  async svg() {
    const url = await (await loadPlotly()).toImage(this.element, { format: "svg" });
    return decodeURIComponent(url.slice(url.indexOf(",") + 1));
  }

  destroy() {
    window.Plotly?.purge(this.element);
  }
}

/**
 * @param {Json} declared
 * @param {Extent} extent
 * @param {number} room how many ticks fit
 */
function axisOf({ title, ticks, hidden }, { range, log }, room) {
  const decades = log ? Math.log10(range[1] / range[0]) : 0;
  return {
    visible: !hidden,
    title: { text: asText(title), standoff: 6, font: { size: 11.5 * textScale() } },
    type: log ? "log" : "linear",
    range: log ? range.map(Math.log10) : [...range],
    gridcolor: color("grid"),
    linecolor: color("faint"),
    showline: true,
    zeroline: false,
    automargin: false,
    tickangle: 0,
    nticks: Math.max(Math.round(room) + 1, 4),
    exponentformat:
      log || Math.max(...range.map(Math.abs)) > 1e9 || Math.abs(range[1] - range[0]) < 1e-3 ? "power" : "B",
    ...(decades > 1.5 && { dtick: Math.ceil(decades / Math.max(room, 3)) }),
    ...(ticks.length && {
      tickvals: ticks.map((/** @type {any[]} */ [at]) => at),
      ticktext: ticks.map((/** @type {any[]} */ [, label]) => asText(label)),
    }),
  };
}
