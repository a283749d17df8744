import { raw } from "hono/html";
import { counted } from "../../../wiki/page/phrasebook.js";
import { formatBytes } from "../../cli/terminal.js";
import type { Status, VersionInfo } from "../../wiki-types.js";
import { type Frame, serverHref, versionHref } from "../addresses.js";
import type { Activity } from "../runs.js";
import { activityParts } from "./activity.js";
import { renderDocument } from "./layout.js";
import { Folded, Table, Time } from "./table.js";

const MAX_SKIPPED = 200;
const CHART = { width: 300, height: 70, versions: 20 };

type Faults = Pick<Status, "version" | "skipped" | "partlyRead" | "unreadable">;

export interface RunsData {
  activity: Activity;
  versions: VersionInfo[];
  /** Of the newest version, even if it is not live. */
  status: Faults | undefined;
}

export function runsView(frame: Frame, { activity, versions, status }: RunsData): string {
  const parts = activityParts(activity);
  const main = (
    <article id="runs" data-versions={activity.versions}>
      <h1>Runs</h1>
      <div id="progress">{raw(parts.progress)}</div>
      <div id="history">{raw(parts.history)}</div>
      {versions.length > 0 && <Versions frame={frame} versions={versions} lastGate={activity.lastGate} />}
      <h2>Spend</h2>
      <div id="spend">{raw(parts.spend)}</div>
      {status && <Skipped {...status} />}
      <h2>Log</h2>
      <div id="log">{raw(parts.log)}</div>
    </article>
  );
  return renderDocument(frame, { title: "Runs", view: "runs", main });
}

function Versions({
  frame,
  versions,
  lastGate,
}: { frame: Frame; versions: VersionInfo[] } & Pick<Activity, "lastGate">) {
  const waiting = versions.findLast(({ state }) => state === "awaiting review")?.version;
  const rows = versions.map((it) => {
    const earlier = baselineOf(it, versions)?.version;
    return [
      <a href={it.state === "live" ? serverHref(frame, "") : versionHref(frame, it.version)}>Version {it.version}</a>,
      it.restores === null ? it.state : `${it.state}, restores ${it.restores}`,
      <Time iso={it.publishedAt} />,
      ...[it.sources, it.pages, it.links, formatBytes(it.wikiBytes)],
      earlier && (
        <a href={serverHref(frame, "runs/diff", { from: earlier, to: it.version })}>Changes since {earlier}</a>
      ),
    ];
  });
  const newest = versions.at(-1);
  const choice = (name: string, chosen: VersionInfo | undefined) => (
    <select name={name} aria-label={`${name} version`}>
      {versions.map((it) => (
        <option selected={it === chosen}>{it.version}</option>
      ))}
    </select>
  );
  return (
    <>
      <h2>Versions</h2>
      {waiting && (
        <p class="notice">
          Version {waiting} awaits review.{" "}
          {lastGate?.isWorse &&
            lastGate.version === waiting &&
            `A gate stopped it: against version ${lastGate.against}, it does worse on ${counted(lastGate.lost, "question")} and better on ${lastGate.gained}. `}
          <code>dreamwiki promote {waiting}</code> makes it live.
        </p>
      )}
      <div class="charts">
        {(["pages", "links", "sources"] as const).map((measure) => (
          <Growth measure={measure} versions={versions.slice(-CHART.versions)} />
        ))}
      </div>
      <Table
        columns={["Version", "State", "Published (UTC)", "Sources", "Pages", "Links", "Size", ""]}
        rows={rows.reverse()}
      />
      {versions.length > 1 && (
        <form action={serverHref(frame, "runs/diff")}>
          Compare version {choice("from", newest && baselineOf(newest, versions))} with {choice("to", newest)}{" "}
          <button type="submit">Compare</button>
        </form>
      )}
    </>
  );
}

/** What readers had before a version, or have while it waits. If none was live yet, the one before it. */
function baselineOf({ version }: VersionInfo, versions: VersionInfo[]): VersionInfo | undefined {
  const earlier = versions.filter((it) => it.version < version);
  return earlier.findLast(({ state }) => state === "live" || state === "past") ?? earlier.at(-1);
}

function Growth({ measure, versions }: { measure: "pages" | "links" | "sources"; versions: VersionInfo[] }) {
  const values = versions.map((version) => version[measure]);
  const [now = 0, before = now] = values.toReversed();
  const step = CHART.width / Math.max(8, values.length);
  return (
    <figure class="card">
      <figcaption>
        <strong>{now.toLocaleString("en-US")}</strong> {measure}{" "}
        {now !== before && (
          <span class="muted">{(now - before).toLocaleString("en-US", { signDisplay: "always" })}</span>
        )}
      </figcaption>
      <svg viewBox={`0 0 ${CHART.width} ${CHART.height}`} role="img" aria-label={`${measure} by version: ${values}`}>
        {versions.map(({ version, [measure]: value }, position) => {
          const height = Math.max(1, (CHART.height * value) / Math.max(1, ...values));
          return (
            <rect x={position * step} y={CHART.height - height} width={0.8 * step} height={height} rx={2}>
              <title>{`Version ${version}: ${value}`}</title>
            </rect>
          );
        })}
      </svg>
    </figure>
  );
}

function Skipped({ version, skipped, partlyRead, unreadable }: Faults) {
  const rows = [
    ...unreadable.map(({ path, reason }) => [path, `${reason}; its last text is kept`]),
    ...partlyRead.map(({ path, reason }) => [path, `partly read: ${reason}`]),
    ...skipped.map(({ path, reason }) => [path, reason]),
  ];
  return (
    <>
      <h2>Skipped files</h2>
      {rows.length === 0 && <p class="muted">Every file was read for version {version}.</p>}
      <Folded
        summary={`${rows.length.toLocaleString("en-US")} in version ${version}`}
        columns={["File", "Reason"]}
        rows={rows.slice(0, MAX_SKIPPED)}
        total={rows.length}
        rest='"dreamwiki status --json" lists them all.'
      />
    </>
  );
}
