// Projector mode: large type, and a clicker that goes through saved states.

import { root } from "../lab/api.js";
import { addStyles, button, byId, fill, h } from "../lab/dom.js";
import { setExtras } from "../lab/extras.js";

/** @typedef {{title: string, lab: string, link: string}} Slide `link` is a fragment */

const TALK = "mlscope.talk";
const bar = h("div", { id: "slide-bar" });
/** @type {Record<string, () => void>} */
let keys = {};

/** @returns {Slide[]} */
const talk = () => JSON.parse(sessionStorage.getItem(TALK) ?? "[]");

/**
 * @param {number} index
 * @param {"assign" | "replace"} how
 */
function turnTo(index, how = "assign") {
  const slide = talk()[index];
  if (slide)
    location[how](
      `${new URL(`labs/${encodeURIComponent(slide.lab)}`, root)}#${String(slide.link).slice(1)}&slide=${index + 1}`,
    );
}

/**
 * The slides stay with this tab, so a talk that came in a link leaves the browser's own list alone.
 * @param {Slide[]} slides
 * @param {"assign" | "replace"} [how]
 */
export function present(slides, how) {
  sessionStorage.setItem(TALK, JSON.stringify(slides));
  turnTo(0, how);
}

/**
 * Follows the link's `slide`: a number from 1, or 0 for large type alone.
 * @param {import("../lab/session.js").Session} session
 */
export function project(session) {
  const { slide, talk: given } = session.extras;
  if (Array.isArray(given)) return present(given, "replace");
  const on = slide !== undefined;
  addStyles("projector.css", import.meta.url);
  document.body.classList.toggle("projector", on);
  dispatchEvent(new Event("themechange"));
  keys = on && slide > 0 ? { PageUp: () => turnTo(slide - 2), PageDown: () => turnTo(slide) } : {};
  if (!on) return bar.remove();

  const slides = slide > 0 ? talk() : [];
  const turners = [
    button("‹", keys.PageUp, { "aria-label": "Previous state", disabled: slide <= 1 }),
    h("span", {}, `${slide} / ${slides.length}`),
    button("›", keys.PageDown, { "aria-label": "Next state", disabled: slide >= slides.length }),
  ];
  const reveal = (/** @type {string} */ label, /** @type {string} */ name) => {
    const flip = () => shown.setAttribute("aria-pressed", String(document.body.classList.toggle(name)));
    const shown = button(label, flip, {
      class: "chip",
      "aria-pressed": String(document.body.classList.contains(name)),
    });
    return shown;
  };
  const fullScreen = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  fill(
    bar,
    h("h2", {}, slides[slide - 1]?.title ?? session.lab.title),
    ...(slides.length ? turners : []),
    reveal("Settings", "with-controls"),
    reveal("Maths", "with-panel"),
    button("Full screen", fullScreen, { class: "chip" }),
    button("Leave", () => setExtras(session, { slide: undefined }), { class: "chip" }),
  );
  byId("bench").before(bar);
}

addEventListener("keydown", (event) => {
  if (!keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
});
