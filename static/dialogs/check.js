// Check my numbers: what the learner's code printed, against the run on screen.

import { partOf } from "../extras/exercise.js";
import { call, post, root } from "../lab/api.js";
import { settingText } from "../lab/controls.js";
import { button, fill, h, options } from "../lab/dom.js";
import { format } from "../lab/format.js";
import { Pane } from "../lab/stage.js";
import { Dialog, labelled } from "./dialog.js";

/** @typedef {import("../lab/session.js").Session} Session */

/** @type {Record<string, string>} */
const HEADLINES = {
  right: "Right, to the digits that you gave.",
  convention: "Right, under another convention.",
  mistake: "A known mistake prints exactly this.",
  unknown: "This differs, and no known mistake prints it.",
};

/** @param {Session} session */
export function open(session) {
  session.player.pause();
  const dialog = new Dialog("Check my numbers");
  const quantity = h("select");
  const printed = h("textarea", {
    class: "code",
    rows: 3,
    required: true,
    placeholder: "As Octave or NumPy prints it",
  });
  const answer = h("div", { class: "dialog-section", "aria-live": "polite" });
  const pane = new Pane(session);
  dialog.element.addEventListener("close", () => pane.remove());

  /** @param {Event} event */
  function ask(event) {
    event.preventDefault();
    dialog.attempt("Trying the known mistakes…", async () => {
      fill(answer);
      const request = { ...session.wholeRequest, mine: { [quantity.value]: printed.value } };
      const checked = await (await post(`api/labs/${session.lab.id}/check`, request)).json();
      const spec = plotOf(checked.findings[0]);
      fill(answer, ...explanation(session, checked, dialog), spec && pane.element);
      if (spec) pane.showAlone(spec);
    });
  }
  const exercises = h("a", { href: new URL("exercises", root).href }, "the exercises");
  fill(
    dialog.body,
    h(
      "p",
      {},
      "Your numbers are compared with the end of the run on screen, so give it your data and settings, or start from ",
      exercises,
      ".",
    ),
    h(
      "form",
      { class: "dialog-section", onsubmit: ask },
      labelled("What you computed", quantity),
      labelled("What your code printed", printed),
      h("div", {}, h("button", { class: "primary" }, "Check")),
    ),
    answer,
  );
  dialog.attempt("", async () => {
    const names = await (await call(`api/labs/${session.lab.id}/check`)).json();
    const expected = Object.keys((await partOf(session))?.expect ?? {})[0];
    fill(
      quantity,
      ...options(
        names.map((/** @type {string} */ name) => [name, name.replaceAll("_", " ")]),
        expected ?? session.lab.metric,
      ),
    );
  });
}

/**
 * @param {Session} session
 * @param {Json} checked
 * @param {Dialog} dialog
 */
function explanation(session, { verdict, causes, hidden, advice, findings: [finding] }, dialog) {
  const list = (/** @type {Json[]} */ reasons) =>
    h("ul", { class: "reasons" }, ...reasons.map(({ text }) => h("li", {}, text)));
  const { quantity, right, departs_at, blocks_off } = finding;
  const place =
    quantity === "history"
      ? `It first departs at step ${format(departs_at)}.`
      : `Value ${departs_at + 1} is the first that differs.`;
  const read = finding.mine.slice(0, 5).map((/** @type {number | null} */ value) => value ?? "not a number");
  const facts = [
    `Read as ${read.join("; ")}${finding.mine.length > 5 ? "; …" : "."}`,
    verdict !== "right" &&
      `mlscope has ${right
        .slice(0, 5)
        .map((/** @type {number} */ value) => format(value, 7))
        .join("; ")}${right.length > 5 ? "; …" : "."}`,
    departs_at !== null && right.length > 1 && place,
    blocks_off.length > 0 && `The parts that are off: ${blocks_off.join("; ")}.`,
  ];
  const settings = Object.entries(advice?.params ?? {}).map(([name, value]) => settingText(session.lab, name, value));
  const apply = () => {
    session.set(advice.params, { time: Infinity });
    dialog.tell("The lab now has these settings. Give your code the same, and paste what it prints.");
  };
  return [
    h(
      "h3",
      { class: `verdict ${verdict}` },
      verdict === "mistake" && causes.length > 1 ? "More than one cause fits." : HEADLINES[verdict],
    ),
    list(causes),
    h("p", {}, facts.filter(Boolean).join(" ")),
    advice &&
      h(
        "p",
        { class: "note warning" },
        h("span", {}, `${advice.text} ${settings.join("; ")}`),
        button("Use them", apply),
      ),
    hidden.length > 0 &&
      h("details", {}, h("summary", {}, `Mistakes that these settings hide (${hidden.length})`), list(hidden)),
  ];
}

/**
 * The wrong run over the right one or, where there is no run, the typed values over the right ones.
 * @param {Json} finding
 */
function plotOf({ verdict, quantity, places, mine, right, right_run, wrong_run }) {
  const ofRuns =
    wrong_run.length > 1 &&
    wrong_run.some((/** @type {number} */ cost, /** @type {number} */ i) => cost !== right_run[i]);
  if (verdict === "right" || (!ofRuns && mine.length < 2)) return undefined;
  const curves = ofRuns || quantity === "history";
  const x = (ofRuns ? [...right_run.keys()] : places).map((/** @type {number} */ place) => place + 1);
  const mark = curves ? { kind: "line", width: 2 } : { kind: "points", size: 3.5 };
  return {
    id: "check",
    title: ofRuns ? "The cost, with the mistake and without" : "Your values over the right ones",
    x: { title: curves ? "step" : "place" },
    y: { title: curves ? "cost J" : quantity.replaceAll("_", " "), log: curves && "auto" },
    layers: [
      { ...mark, x, y: ofRuns ? right_run : right, color: 0, name: "right", ...(!curves && { hollow: true, size: 6 }) },
      { ...mark, x, y: ofRuns ? wrong_run : mine, color: 1, name: ofRuns ? "with the mistake" : "yours", dash: curves },
    ],
  };
}
