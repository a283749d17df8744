import { type Context, Hono } from "hono";
import { z } from "zod";
import { NotFound } from "../../wiki/read.js";
import { agentsWorkIn } from "../reader/agents-work.js";
import { type Activity, activityIn, NO_ACTIVITY } from "../reader/runs.js";
import { activityParts } from "../reader/views/activity.js";
import { agentsView } from "../reader/views/agents.js";
import { diffView } from "../reader/views/diff.js";
import { runsView } from "../reader/views/runs.js";
import { parametersOf, wholeNumber } from "./parameters.js";
import type { ReaderFrames } from "./reader-frames.js";

const logParameters = z.object({ before: wholeNumber(1).optional() });
const diffParameters = z.object({ from: wholeNumber(1).optional(), to: wholeNumber(1).optional() });

/** Runs, versions and the agents' work. They show the newest version, even while it awaits review or none is live. */
export function runRoutes(frames: ReaderFrames): Hono {
  const routes = new Hono();
  const { served } = frames;
  const activity = async (context: Context): Promise<Activity> => {
    const { before } = parametersOf(context, logParameters);
    return (await served.inStore((store) => activityIn(store, before))) ?? NO_ACTIVITY;
  };

  routes.get("/runs", async (context) => {
    const now = await activity(context);
    const history = await frames.atNewest((wiki) => ({ versions: wiki.versions(), status: wiki.status() }));
    return context.html(runsView(await frames.live(), { activity: now, versions: [], status: undefined, ...history }));
  });
  routes.get("/data/activity.json", async (context) => {
    const now = await activity(context);
    return context.json({ versions: now.versions, parts: activityParts(now) });
  });

  routes.get("/runs/diff", async (context) => {
    const { from, to } = parametersOf(context, diffParameters);
    const diff = await frames.atNewest((wiki) => wiki.diff(from, to));
    if (!diff) throw new NotFound("there is no version yet");
    const frame = await frames.live();
    const html = await frames.at(diff.from, (before) =>
      frames.at(diff.to, (after) =>
        diffView(frame, diff, { before: frames.pinned(before), after: frames.pinned(after) }),
      ),
    );
    return context.html(html);
  });

  routes.get("/agents", async (context) => {
    const newest = await frames.newest();
    if (newest && !newest.isPromoted) {
      return frames.at(newest.version, (wiki) => {
        const frame = frames.pinned(wiki);
        return context.html(agentsView(frame, agentsWorkIn(wiki.contents().store, frame.site)));
      });
    }
    const frame = await frames.live();
    return context.html(agentsView(frame, await served.inStore((store) => agentsWorkIn(store, frame.site))));
  });
  return routes;
}
