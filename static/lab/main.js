// The lab page: its parts, wired to one session.

import { lostConnection } from "./api.js";
import { buildControls } from "./controls.js";
import { buildDataPanel } from "./data.js";
import { byId } from "./dom.js";
import { connectExtras } from "./extras.js";
import { followHistory } from "./history.js";
import { connectNotes } from "./notes.js";
import { connectPanel } from "./panel.js";
import { connectPredict } from "./predict.js";
import { connectPresets } from "./presets.js";
import { Session } from "./session.js";
import { Stage } from "./stage.js";
import { connectTransport } from "./transport.js";

const session = new Session(JSON.parse(byId("lab").textContent ?? ""));
const stage = new Stage(session);
buildDataPanel(session);
buildControls(session);
connectTransport(session);
connectPanel(session);
connectPredict(session);
connectNotes(session);
connectPresets(session);
connectExtras(session, stage);
followHistory(session);

// Dialogs are fetched when first opened.
for (const opener of document.querySelectorAll("[data-dialog]")) {
  opener.addEventListener("click", () => {
    import(`../dialogs/${opener.getAttribute("data-dialog")}.js`).then(
      ({ open }) => open(session),
      () => session.fail(lostConnection()),
    );
  });
}

// For the console, the browser tests and the benchmarks.
Object.assign(window, { mlscope: { session, stage } });
