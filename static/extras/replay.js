// The page of a replay file: the same player and views, on frames that are inline.

import { buildControls } from "../lab/controls.js";
import { byId } from "../lab/dom.js";
import { connectNotes } from "../lab/notes.js";
import { connectPanel } from "../lab/panel.js";
import { Run } from "../lab/run.js";
import { Session } from "../lab/session.js";
import { Stage } from "../lab/stage.js";
import { connectTransport } from "../lab/transport.js";

const lab = { ...JSON.parse(byId("lab").textContent ?? ""), actions: [], endless: false };
const messages = (byId("messages").textContent ?? "")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const session = new Session(lab);
const { player } = session;
const run = new Run(lab.id, (session.request = messages[0].request));
run.take(messages);

// With no server there are no other settings, and no steps but the recorded ones.
session.extras = { lock: [...Object.keys(lab.params.properties), "seed"] };
session.load = () => {};
player.settle = () => {
  player.time = run.frameAt(player.time)?.time ?? 0;
};
player.nudge = (/** @type {number} */ direction) => {
  const shown = run.frames.findLastIndex((frame) => frame.time <= player.time);
  player.seek(run.frames[shown + direction]?.time ?? player.time);
};

const stage = new Stage(session);
for (const connect of [buildControls, connectTransport, connectPanel, connectNotes]) connect(session);
player.runs = [run];
session.fire("run");
session.fire("progress");
player.start();
player.refresh();
Object.assign(window, { mlscope: { session, stage } });
