// A part of one of the course's exercises: asking for its files, and showing the figures to expect.

import { Dialog, fileButton } from "../dialogs/dialog.js";
import { call, post, Problem } from "../lab/api.js";
import { button, byId, fill, h } from "../lab/dom.js";
import { setExtras } from "../lab/extras.js";
import { mayUpload, myUploads, upload } from "../lab/uploads.js";

/** @typedef {import("../lab/session.js").Session} Session */

/** @type {Promise<Json[]> | undefined} */
let parts;

/**
 * The part that the link names, if any.
 * @param {Session} session
 */
export async function partOf({ extras, lab }) {
  if (!extras.exercise) return undefined;
  parts ??= call("api/exercises").then((response) => response.json());
  return (await parts).find(({ id, lab: own }) => id === extras.exercise && own === lab.id);
}

/** @param {Session} session */
export async function showExercise(session) {
  const part = await partOf(session);
  if (!part) return;
  const figures = Object.entries(part.expect).map(([name, figure]) => `${name.replaceAll("_", " ")} ${figure}`);
  fill(byId("task"), h("b", {}, `Exercise ${part.id[0]}: ${part.title}.`), ` Expect ${figures.join("; ")}.`);
  if (!session.request.data && !document.querySelector("dialog")) askForFiles(session, part);
}

/**
 * @param {Session} session
 * @param {Json} part
 */
function askForFiles(session, part) {
  const dialog = new Dialog(`Exercise ${part.id[0]}: ${part.title}`);
  /** @type {Record<string, string | undefined>} */
  const files = Object.fromEntries(
    part.files.map((/** @type {string} */ name) => [name, myUploads().find((one) => one.name === name)?.id]),
  );

  // Without its files, the figures to expect mean nothing.
  dialog.element.addEventListener("close", () => session.request.data || setExtras(session, { exercise: undefined }));
  const begin = () =>
    dialog.attempt("Setting up…", async () => {
      const request = await (await post(`api/exercises/${part.id}`, { files })).json();
      session.load(request, { time: Infinity });
      dialog.close();
    });

  function show() {
    const rows = Object.keys(files).map((name) => {
      const send = (/** @type {File} */ file) =>
        dialog.attempt("Uploading…", async () => {
          if (!mayUpload) throw new Problem("This server takes no uploads.");
          files[name] = await upload(file);
          show();
        });
      const chooser = fileButton(files[name] ? `Replace ${name}` : `Choose ${name}`, send, { class: "chip" });
      const chosen = myUploads().find(({ id }) => id === files[name])?.name;
      const label = !chosen
        ? name
        : chosen === name
          ? `✓ ${name}`
          : `${chosen}, which is not named ${name}. Is it the right file?`;
      return h("li", {}, h("span", {}, label), chooser);
    });
    fill(
      dialog.body,
      h("p", {}, "The course's files are not part of mlscope. Choose your own copy, from the exercise's folder."),
      h("ul", { class: "items" }, ...rows),
    );
    fill(
      dialog.footer,
      button("Open the exercise", begin, { class: "primary", disabled: !Object.values(files).every(Boolean) }),
    );
  }
  if (part.files.length) show();
  else begin();
}
