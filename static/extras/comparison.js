// Several runs under one timeline: pinned ones, or a sweep of one setting.

import { addStyles, button, byId, h, say } from "../lab/dom.js";
import { setExtras } from "../lab/extras.js";
import { format } from "../lab/format.js";
import { Run } from "../lab/run.js";
import { Pane } from "../lab/stage.js";
import { swatch } from "../plot/legend.js";
import { differences } from "./differences.js";

/** @typedef {import("../lab/session.js").Session} Session */

export const MOST_OTHERS = 8;

/**
 * The requests that the link compares with the present one.
 * @param {Session} session
 * @returns {RunRequest[]}
 */
function othersOf({ extras: { pinned, sweep }, run }) {
  if (Array.isArray(sweep?.values) && run) {
    // A change made mid-run would overrule the swept value.
    const changes = run.request.changes?.filter(({ params }) => !(sweep.param in params));
    const request = { ...run.request, changes: changes?.length ? changes : undefined };
    /** @param {number} value */
    const swept = (value) =>
      sweep.param === "seed"
        ? { ...request, seed: value }
        : { ...request, params: { ...request.params, [sweep.param]: value } };
    return sweep.values.slice(0, MOST_OTHERS).map(swept);
  }
  return Array.isArray(pinned) ? pinned.slice(0, MOST_OTHERS).map((request) => ({ params: {}, ...request })) : [];
}

/**
 * What to score some runs by: the lab's metric or, if nothing was held out to measure it on, the like on the training set.
 * @param {Lab} lab
 * @param {Run[]} runs
 */
function metricOf({ metric }, runs) {
  const measured = (/** @type {string} */ name) => runs.some(({ end }) => typeof end?.result?.[name] === "number");
  return [metric, metric.replace(/^(test|validation)_/, ""), "cost"].find(measured);
}

/** @param {string} metric */
const inWords = (metric) => metric.replaceAll("_", " ").replace("rmse", "RMSE").replace("f1", "F₁");

/** One of the other runs, with its pane. */
class Tile {
  /**
   * @param {Session} session
   * @param {RunRequest} request
   * @param {() => void} arrived
   */
  constructor(session, request, arrived) {
    this.key = JSON.stringify(request);
    this.run = new Run(session.lab.id, request);
    this.pane = new Pane(session);
    this.pane.element.classList.add("compared");
    // Its views would edit the present run, not their own.
    this.pane.body.inert = true;
    this.refusal = "";
    this.run.receive({}, arrived).catch((error) => {
      this.refusal = error.message;
      arrived();
    });
  }

  remove() {
    this.run.abort();
    this.pane.remove();
  }
}

export class Comparison {
  /** @type {Tile[]} */
  tiles = [];
  #banners = /** @type {HTMLElement[]} */ ([]);

  /**
   * @param {Session} session
   * @param {import("../lab/stage.js").Stage} stage
   */
  constructor(session, stage) {
    addStyles("comparison.css", import.meta.url);
    this.session = session;
    this.stage = stage;
    this.metric = new Pane(session);
    this.metric.offer([]);
    byId("side-views").prepend(this.metric.element);
    // A sweep waits for the end of a drag.
    session.on("run", () => (session.run?.draft ? this.#name() : this.update()));
    session.on("progress", () => session.run?.end && !session.pending && this.#name());
  }

  update() {
    const { session, stage } = this;
    if (!session.run) return;
    const spare = this.tiles;
    this.tiles = othersOf(session).map((request) => {
      const kept = spare.findIndex((tile) => tile.key === JSON.stringify(request));
      return kept < 0 ? new Tile(session, request, () => this.#arrived()) : spare.splice(kept, 1)[0];
    });
    for (const tile of spare) tile.remove();
    session.player.runs = [session.run, ...this.tiles.map(({ run }) => run)];
    byId("main-views").append(...this.tiles.map(({ pane }) => pane.element));
    const count = this.tiles.length + 1;
    byId("main-views").style.setProperty("--columns", String(count <= 2 ? count : count <= 4 ? 2 : 3));
    byId("bench").classList.toggle("comparing", count > 1);
    byId("bench").classList.toggle("crowded", count > 2);
    stage.comparing = count > 1 ? (scenes) => this.#draw(scenes) : undefined;
    this.#arrived();
  }

  #arrived() {
    const { player } = this.session;
    if (player.runs.every((run) => !run.loading)) player.settle();
    this.#name();
    this.#plotMetric();
    player.refresh();
  }

  /** Heads each pane with its colour, the settings that differ, and how its run ended. */
  #name() {
    const { session, stage, tiles } = this;
    for (const banner of this.#banners.splice(0)) banner.remove();
    if (!tiles.length) return;
    const { runs } = session.player;
    const sameness = session.extras.sweep ? "the same: another setting overrules the swept one" : "the same settings";
    const names = differences(session.lab, runs);
    [stage.panes.main, ...tiles.map(({ pane }) => pane)].forEach((pane, i) => {
      const kind = i ? (session.extras.sweep ? "" : "Pinned") : "Now";
      const title = [kind, names[i] || (i ? sameness : "")].filter(Boolean).join(": ");
      const ending = tiles[i - 1]?.refusal || this.#ending(runs[i]);
      const closer = i > 0 && button("✕", () => this.#drop(i - 1), { class: "quiet", "aria-label": `Remove ${title}` });
      const banner = h(
        "div",
        { class: "banner" },
        swatch(i, "━"),
        h("p", {}, h("b", {}, title), h("small", {}, ending)),
        closer,
      );
      pane.element.prepend(banner);
      this.#banners.push(banner);
    });
  }

  /** @param {Run} run */
  #ending(run) {
    const [{ end }, metric] = [run, metricOf(this.session.lab, [run])];
    if (!end) return "…";
    if (end.reason === "diverged") return `diverged at step ${format(end.step)}`;
    return metric ? `final ${inWords(metric)} ${format(end.result?.[metric])}` : `ended at step ${format(end.step)}`;
  }

  /** @param {number} index */
  #drop(index) {
    const { pinned, sweep } = this.session.extras;
    const left = (sweep?.values ?? pinned).toSpliced(index, 1);
    setExtras(
      this.session,
      sweep
        ? { sweep: left.length ? { ...sweep, values: left } : undefined }
        : { pinned: left.length ? left : undefined },
    );
  }

  #plotMetric() {
    const { lab, extras, player } = this.session;
    if (!extras.sweep || !this.tiles.length) return this.metric.offer([]);
    const { param, values } = extras.sweep;
    const metric = metricOf(lab, player.runs) ?? lab.metric;
    const scored = this.tiles.map(({ run: { end } }, i) => ({
      x: values[i],
      y: end?.reason === "diverged" ? null : end?.result?.[metric],
      group: i + 1,
    }));
    const sorted = scored.filter(({ y }) => typeof y === "number").sort((a, b) => a.x - b.x);
    const [x, y, group] = /** @type {const} */ (["x", "y", "group"]).map((name) => sorted.map((one) => one[name]));
    const schema = lab.params.properties[param] ?? { title: "Seed" };
    // Differences of rounding are no trend.
    const flat = y.length > 0 && Math.max(...y) - Math.min(...y) < 1e-4 * Math.abs(y[0]);
    this.metric.showAlone({
      id: "sweep",
      title: `Final ${inWords(metric)}`,
      note:
        sorted.length < scored.length && this.tiles.every(({ run }) => !run.loading)
          ? "Runs that diverged, were refused or have no score are left out."
          : "",
      x: { title: schema.title, log: Boolean(schema["x-control"]?.log) && x.every((value) => value > 0) },
      y: {
        title: inWords(metric),
        log: "auto",
        range: flat ? [y[0] - 0.05 * Math.abs(y[0]), y[0] + 0.05 * Math.abs(y[0])] : undefined,
      },
      layers: [
        ...(param === "seed" ? [] : [{ x, y, kind: "line", color: "muted", width: 1.5 }]),
        { x, y, kind: "points", group, size: 5 },
      ],
    });
  }

  /** @param {Scene[]} scenes */
  #draw(scenes) {
    const chosen = this.stage.panes.main.spec?.id;
    this.tiles.forEach(({ pane, run }, i) => {
      const views = run.start?.views.filter(({ slot }) => slot === "main") ?? [];
      const view = views.find(({ id }) => id === chosen) ?? views[0];
      if (view && pane.spec !== view) pane.offer([view]);
      pane.draw(scenes[i + 1]);
      say(pane.note, this.tiles.length === 1 ? (scenes[i + 1].frame?.text ?? "") : "");
    });
    const [present, ...others] = scenes.map((scene, tint) => ({ ...scene, tint }));
    return { ...present, others };
  }
}
