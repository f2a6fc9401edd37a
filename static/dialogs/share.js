// The link to what is on screen.

import { fill, h } from "../lab/dom.js";
import { format } from "../lab/format.js";
import { placeOf } from "../lab/history.js";
import { toFragment } from "../lab/link.js";
import { checkbox, Dialog } from "./dialog.js";

/**
 * What a link gives away.
 * @param {RunRequest} request
 */
export function disclosure({ data }, what = "link") {
  const text = data?.id
    ? `This ${what} gives access to your uploaded data: anyone who has it can download the whole file, until you delete the upload.`
    : `This ${what} holds your data itself, so anyone who has it has the data.`;
  return data && !data.name && h("p", { class: "note warning" }, text);
}

/** @param {import("../lab/session.js").Session} session */
export function open(session) {
  session.player.pause();
  const dialog = new Dialog("Share");
  const place = placeOf(session);
  const link = h("div");
  /** @param {boolean} paused */
  function show(paused) {
    const fragment = toFragment(
      paused ? place : { ...place, time: undefined, extras: { ...place.extras, phase: undefined } },
    );
    fill(link, dialog.copyable("the link", new URL(fragment, location.href).href, 3));
  }
  show(true);
  const intro = h("p", {}, "This link restores the data, the settings and the seed.");
  fill(
    dialog.body,
    intro,
    link,
    checkbox(`Open paused at step ${format(place.time)}`, true, show),
    disclosure(place.request),
  );
}
