import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test } from "vitest";
import { HANDBOOK } from "../support/corpora.js";
import { type Files, folderWith, visibleFiles } from "../support/files.js";
import { BIN, dreamwiki, PROJECT } from "../support/wikis.js";
import { connected } from "./servers.js";

/** A project whose path holds Node alone, whatever is installed on this machine. */
function projectWith(files: Files = {}) {
  const project = folderWith(files);
  const commands = folderWith();
  fs.symlinkSync(process.execPath, path.join(commands, "node"));
  const env = { PATH: commands };
  const init = (...args: string[]) =>
    spawnSync(process.execPath, [BIN, "init", "--claude-code", ...args], { cwd: project, env, encoding: "utf8" });
  const textOf = (file: string) => fs.readFileSync(path.join(project, file), "utf8");
  return { project, commands, env, init, textOf, servers: () => JSON.parse(textOf(".mcp.json")).mcpServers };
}

type Project = ReturnType<typeof projectWith>;

test.each([
  ["a checkout", process.execPath, () => {}],
  [
    "a dependency",
    "node",
    ({ project }: Project) => {
      fs.mkdirSync(path.join(project, "node_modules"));
      fs.symlinkSync(PROJECT, path.join(project, "node_modules/dreamwiki"));
    },
  ],
  [
    "a global command",
    "dreamwiki",
    ({ commands }: Project) => {
      // As npm does when it links a command.
      fs.chmodSync(BIN, 0o755);
      fs.symlinkSync(BIN, path.join(commands, "dreamwiki"));
    },
  ],
  [
    "a checkout beside another program of its name",
    process.execPath,
    ({ commands }: Project) => fs.writeFileSync(path.join(commands, "dreamwiki"), "", { mode: 0o755 }),
  ],
])("installed as %s, the command that it writes starts the server", async (_, expectedCommand, install) => {
  const setting = projectWith();
  const { project, env, init, servers } = setting;
  install(setting);
  dreamwiki("build", folderWith(HANDBOOK), "--wiki", path.join(project, "wiki-out"), "--threads", "1");
  expect(init()).toMatchObject({ status: 0, stderr: "" });

  const { command, args } = servers().dreamwiki;
  expect(command).toBe(expectedCommand);
  const { call } = await connected(new StdioClientTransport({ command, args, env, cwd: project }));
  expect((await call("status")).text).toContain("7 sources");
});

test("it keeps what is there, and a second run changes nothing", () => {
  const config = { note: "ours", mcpServers: { other: { command: "other", env: { A: "1" } } } };
  const instructions = "# Rules\r\n\r\nAn import looks like `@wiki-out/MEMORY.md`.";
  const { project, init, textOf } = projectWith({
    ".mcp.json": JSON.stringify(config, null, "\t"),
    "CLAUDE.md": instructions,
  });
  expect(init().stdout).toContain(".mcp.json: updated\nCLAUDE.md: updated");
  expect(JSON.parse(textOf(".mcp.json"))).toMatchObject(config);
  expect(textOf(".mcp.json")).toContain('\n\t"note"');
  expect(textOf("CLAUDE.md").startsWith(`${instructions}\r\n\r\n## Wiki`)).toBe(true);
  expect(textOf("CLAUDE.md")).toMatch(/^@\.\/wiki-out\/MEMORY\.md\r$/m);

  const before = visibleFiles(project);
  expect(JSON.parse(init("--json").stdout).files).toMatchObject([{ outcome: "unchanged" }, { outcome: "unchanged" }]);
  expect(visibleFiles(project)).toEqual(before);
});

test("an import that someone wrote is not repeated", () => {
  const { init } = projectWith({ "CLAUDE.md": "See @wiki-out/MEMORY.md for the map.\n" });
  expect(init().stdout).toContain("CLAUDE.md: unchanged");
});

test.each([
  ['{"mcpServers": {', "not valid JSON"],
  ["[]", "JSON object"],
  ['{"mcpServers": []}', "not an object"],
  ['{"mcpServers": {"dreamwiki": {"command": "mine"}}}', "--name"],
])("it refuses %s and touches nothing", (config, message) => {
  const { project, init } = projectWith({ ".mcp.json": config });
  expect(init()).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  expect(visibleFiles(project)).toEqual({ ".mcp.json": config });
});

test("a second wiki, outside the project and not built yet, goes beside the first", () => {
  const { init, servers, textOf } = projectWith();
  const elsewhere = path.join(folderWith(), "team wiki");
  init();
  expect(init("--wiki", elsewhere, "--name", "team").stderr).toContain("No wiki has been built");
  expect(Object.keys(servers())).toEqual(["dreamwiki", "team"]);
  expect(servers().team.args.at(-1)).toBe(elsewhere);
  expect(textOf("CLAUDE.md")).toContain("team\\ wiki/MEMORY.md\n");
  expect(init("--wiki", elsewhere, "--name", "team").stdout).toContain("CLAUDE.md: unchanged");
});

test("without --claude-code it is wrong usage", () => {
  expect(dreamwiki("init")).toMatchObject({ status: 2, stderr: expect.stringContaining("--claude-code") });
});
