// A worker thread that the page "refund" kills.
import runTask from "../../dist/pipeline/executors/task-thread.js";

export default function runDeadlyTask(message) {
  const result = runTask(message);
  if (message.task.input.name === "refund") process.exit(1);
  return result;
}
