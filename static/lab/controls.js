// The column of controls, made from the lab's parameter model.

import { button, byId, fill } from "./dom.js";
import { format, listText } from "./format.js";
import { inputFor, labelOf, plainSchema } from "./inputs.js";

/** @typedef {import("./session.js").Session} Session */

const GROUPS = ["Data", "Model", "Training", "View"];

/**
 * A setting in a few words, such as "α = 0.1".
 * @param {Lab} lab
 * @param {string} name
 * @param {unknown} value
 */
export function settingText(lab, name, value) {
  const schema = plainSchema(lab.params.properties[name] ?? { title: name });
  const words = Array.isArray(value)
    ? listText(value)
    : typeof value === "boolean"
      ? value
        ? "on"
        : "off"
      : labelOf(schema, value);
  return `${schema.symbol ?? schema.title} = ${words.length > 28 ? `${words.slice(0, 27)}…` : words}`;
}

/** @param {Session} session */
export function buildControls(session) {
  const inputs = Object.entries(session.lab.params.properties)
    .filter(([name]) => !session.control(name).hidden)
    .map(([name, schema]) => ({
      name,
      control: session.control(name),
      ...inputFor(`param-${name}`, schema, (value, live) => session.set({ [name]: value }, { live })),
    }));
  for (const group of GROUPS) {
    const own = inputs.filter(({ control }) => control.group === group && !control.advanced);
    byId(`group-${group}`).append(...own.map(({ element }) => element));
  }
  const seed = inputFor(
    "seed",
    {
      type: "integer",
      title: "Seed",
      default: 0,
      description: "Decides everything random: synthetic data, splits and starts.",
    },
    (value) => session.load({ ...session.request, seed: value || undefined, changes: undefined }),
  );
  byId("more").append(...inputs.filter(({ control }) => control.advanced).map(({ element }) => element), seed.element);

  const continuing = /** @type {HTMLInputElement} */ (byId("continuing"));
  continuing.addEventListener("change", () => {
    session.continuing = continuing.checked;
    if (session.continuing) session.player.pause();
    show();
  });

  function show() {
    const values = session.params;
    const chosen = session.run?.start?.request.params ?? {};
    for (const { name, control, element, show } of inputs) {
      const conditions = Object.entries(control.when ?? {});
      const applies = conditions.every(([other, allowed]) => allowed.includes(values[other] ?? chosen[other]));
      element.hidden = !applies || session.restricts("hide", name);
      const frozen = session.continuing && !control.live && name !== "iterations";
      element.toggleAttribute("disabled", frozen || session.restricts("lock", name));
      element.classList.toggle("invalid", session.problem?.field[1] === name);
      // The lab may have overruled a setting, as placed centroids do K.
      const overruled = session.run?.request === session.request && !session.request.changes && values[name] !== null;
      show(overruled ? (chosen[name] ?? values[name]) : values[name], chosen[name]);
    }
    seed.show(session.request.seed ?? 0);
    seed.element.hidden = session.restricts("hide", "seed");
    seed.element.toggleAttribute("disabled", session.continuing || session.restricts("lock", "seed"));
    for (const group of GROUPS) {
      byId(`group-${group}`).hidden = ![...byId(`group-${group}`).children]
        .slice(1)
        .some((child) => !child.hasAttribute("hidden"));
    }
    byId("continue").hidden =
      session.lab.endless || !inputs.some(({ control, element }) => control.live && !element.hidden);
    fill(byId("changes"), ...removables(session));
  }
  for (const event of ["request", "run", "problem"]) session.on(event, show);
  show();

  byId("controls").addEventListener("focusin", ({ target }) => {
    const control = /** @type {Element} */ (target).closest("[data-help]");
    byId("help").textContent = control?.getAttribute("data-help") ?? "";
  });
  byId("controls").addEventListener("focusout", () => (byId("help").textContent = ""));
}

/**
 * A chip for each setting that has no control of its own: mid-run changes, and what was set on a plot.
 * @param {Session} session
 */
function removables(session) {
  const { lab, request } = session;
  const chip = (/** @type {string} */ text, /** @type {() => void} */ remove) =>
    button(`${text} ✕`, remove, { class: "chip", "aria-label": `Remove: ${text}` });
  const changes = (request.changes ?? []).map((change, _, all) => {
    const settings = Object.entries(change.params ?? {}).map(([name, value]) => settingText(lab, name, value));
    const others = all.filter((other) => other !== change);
    const remove = () => session.load({ ...request, changes: others.length ? others : undefined }, { then: "stay" });
    const disabled = !Object.keys(change.params ?? {}).every((name) => session.allows(name));
    return Object.assign(chip(`From step ${format(change.step)}: ${settings.join(", ")}`, remove), { disabled });
  });
  const placed = Object.keys(request.params).filter((name) => session.control(name).hidden && session.allows(name));
  const reset = (/** @type {string} */ name) => session.set({ [name]: lab.params.properties[name].default });
  return [...changes, ...placed.map((name) => chip(lab.params.properties[name].title, () => reset(name)))];
}
