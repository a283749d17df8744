// Reads .trap files as plain text. In a process with TRAPS set to a folder, two texts do more:
// "hold" keeps the first worker that meets it until the test lets go, and "kill" ends every one.
import fs from "node:fs";
import path from "node:path";

function hold(folder) {
  try {
    fs.symlinkSync(String(process.pid), path.join(folder, "held"));
  } catch {
    return;
  }
  while (!fs.existsSync(path.join(folder, "released")))
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
}

export default {
  name: "trap",
  extensions: [".trap"],
  capture(bytes) {
    const text = Buffer.from(bytes).toString();
    if (process.env.TRAPS && text === "hold") hold(process.env.TRAPS);
    if (process.env.TRAPS && text === "kill") process.kill(process.pid, "SIGKILL");
    if (text === "hang") for (;;);
    if (text === "exit") process.exit(1);
    return { text, markup: "plain", title: undefined, headings: [], paragraphs: [], links: [], symbols: [] };
  },
};
