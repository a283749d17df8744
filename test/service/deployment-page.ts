import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { folderWith } from "../support/files.js";
import { BIN, PROJECT } from "../support/wikis.js";

/** The environment that cron gives a job, but for what the crontab sets. */
const BARE = { SHELL: "/bin/sh", PATH: "/usr/bin:/bin" };

/** The manual's deployment page on a machine of its own, where `home` and a folder of programs stand for the real ones. */
export function deploymentPage(home: string) {
  const programs = folderWith({ dreamwiki: `#!/usr/bin/env node\nimport(${JSON.stringify(BIN)});\n` });
  fs.chmodSync(path.join(programs, "dreamwiki"), 0o755);
  fs.symlinkSync(process.execPath, path.join(programs, "node"));
  const text = fs
    .readFileSync(path.join(PROJECT, "docs/deployment.md"), "utf8")
    .replaceAll("/srv/dreamwiki", home)
    .replaceAll("/usr/local/bin", programs);
  const blocks = Array.from(text.matchAll(/^```\w+\n(.*?)^```/gms), ([, block]) => block);
  const options = { cwd: home, env: { PATH: `${programs}:${BARE.PATH}` }, encoding: "utf8" } as const;

  const block = (holding: string) => {
    const found = blocks.find((it) => it.includes(holding));
    if (!found) throw new Error(`the page has no block that holds ${holding}`);
    return found;
  };
  const unitCommand = (holding: string, instance = "") =>
    (/^ExecStart=(.*)/m.exec(block(holding))?.[1] ?? "").replaceAll("%i", instance).split(" ");

  return {
    text,
    /** Runs the block of commands that holds these words, up to the first that fails. */
    follow: (holding: string) => spawnSync("sh", ["-ec", block(holding)], options),
    runUnit(holding: string, instance: string) {
      const [program, ...words] = unitCommand(holding, instance);
      return spawnSync(program, words, options);
    },
    startUnit(holding: string, ...more: string[]) {
      const [program, ...words] = unitCommand(holding);
      return spawn(program, [...words, ...more], options);
    },
    runCrontab() {
      const [setting, job] = block("* * *").trim().split("\n");
      // Cron ends a command at its first percent sign.
      const [command] = job.split(" ").slice(5).join(" ").split("%");
      const env = { ...BARE, ...Object.fromEntries([setting.split("=")]) };
      return spawnSync(BARE.SHELL, ["-c", command], { cwd: "/", env, encoding: "utf8" });
    },
  };
}
