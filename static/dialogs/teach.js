// For a teacher: an embed link with a task, and a list of states for the projector.

import { present } from "../extras/projector.js";
import { root } from "../lab/api.js";
import { button, fill, h, options, tabs } from "../lab/dom.js";
import { setExtras } from "../lab/extras.js";
import { placeOf } from "../lab/history.js";
import { toFragment } from "../lab/link.js";
import { Dialog, labelled } from "./dialog.js";
import { disclosure } from "./share.js";

/** @typedef {import("../lab/session.js").Session} Session */
/** @typedef {import("../lab/link.js").Place} Place */

const SAVED = "mlscope.slides";

/** @param {Session} session */
export function open(session) {
  const place = placeOf(session);
  session.player.pause();
  const dialog = new Dialog("Teach");
  const pages = {
    projector: () => projectorPage(session, place, dialog),
    embed: () => embedPage(session, place, dialog),
  };
  const row = h("div", { class: "tabs" });
  /** @param {string} page */
  function turnTo(page) {
    fill(
      row,
      ...tabs(
        [
          ["projector", "On a projector"],
          ["embed", "In a web page"],
        ],
        page,
        turnTo,
      ),
    );
    fill(dialog.body, row, ...pages[/** @type {keyof pages} */ (page)]());
  }
  turnTo("projector");
}

/**
 * @param {Session} session
 * @param {Place} place
 * @param {Dialog} dialog
 */
function projectorPage(session, place, dialog) {
  const { lab } = session;
  /** @type {import("../extras/projector.js").Slide[]} */
  let slides = JSON.parse(localStorage.getItem(SAVED) ?? "[]");
  const list = h("div", { class: "dialog-section" });
  const title = h("input", { type: "text", value: lab.title, size: 30 });

  /** @param {typeof slides} changed */
  function keep(changed) {
    localStorage.setItem(SAVED, JSON.stringify((slides = changed)));
    const items = slides.map((slide, i) => {
      const up = () => keep(slides.toSpliced(i - 1, 2, slide, slides[i - 1]));
      return h(
        "li",
        {},
        h("span", {}, `${i + 1}. ${slide.title}`),
        button("↑", up, { class: "chip", disabled: !i, "aria-label": `Move ${slide.title} up` }),
        button("✕", () => keep(slides.toSpliced(i, 1)), { class: "chip", "aria-label": `Remove ${slide.title}` }),
      );
    });
    const link = new URL(toFragment({ request: { params: {} }, extras: { talk: slides } }), location.href).href;
    const elsewhere = h(
      "p",
      { class: "small-print" },
      "This link presents the list on another computer, and gives access to the data in it.",
    );
    fill(
      list,
      h("ol", { class: "items" }, ...items),
      slides.length > 0 && dialog.copyable("the link to the list", link, 1),
      slides.length > 0 && elsewhere,
    );
  }
  keep(slides);
  const link = toFragment({ ...place, extras: { ...place.extras, slide: undefined } });
  const add = () => keep([...slides, { title: title.value, lab: lab.id, link }]);
  const start = () => (dialog.close(), slides.length ? present(slides) : setExtras(session, { slide: 0 }));
  return [
    h(
      "p",
      {},
      "Save states from any labs. On the projector the type is large, and a clicker, or Page Down and Page Up, goes through them. A state saved while playing plays; one saved paused opens paused.",
    ),
    h(
      "div",
      { class: "row spaced" },
      labelled("Title", title),
      button("Save this state", add),
      button("Present", start, { class: "primary" }),
    ),
    list,
  ];
}

/**
 * @param {Session} session
 * @param {Place} place
 * @param {Dialog} dialog
 */
function embedPage({ lab }, place, dialog) {
  const settings = Object.entries(lab.params.properties).map(([name, { title }]) => [name, title]);
  const menus = [...(lab.data.kind === "none" ? [] : [["data", "Data"]]), ...settings, ["seed", "Seed"]].map(
    ([name, title]) => {
      const now = ["hide", "lock"].find((how) => place.extras[how]?.includes(name));
      const select = h(
        "select",
        { onchange: () => show() },
        ...options(
          [
            ["", "free"],
            ["lock", "locked"],
            ["hide", "hidden"],
          ],
          now,
        ),
      );
      return { name, select, element: h("label", { class: "field" }, h("span", {}, title), select) };
    },
  );
  const task = h("textarea", { rows: 2, oninput: () => show() }, String(place.extras.task ?? ""));
  const output = h("div", { class: "dialog-section" });

  function show() {
    const [lock, hide] = ["lock", "hide"].map((how) =>
      menus.filter(({ select }) => select.value === how).map(({ name }) => name),
    );
    const extras = {
      ...place.extras,
      task: task.value || undefined,
      lock: lock.length ? lock : undefined,
      hide: hide.length ? hide : undefined,
    };
    const src = new URL(`embed/${lab.id}${toFragment({ ...place, extras })}`, root).href;
    const frame = h("iframe", { src, title: lab.title, width: "100%", height: 720, style: "border: 0" });
    fill(output, dialog.copyable("the embed link", src, 1), dialog.copyable("the HTML", frame.outerHTML));
  }
  show();
  return [
    labelled("Your task for the class", task),
    h("div", { class: "choices" }, ...menus.map(({ element }) => element)),
    output,
    disclosure(place.request),
  ];
}
