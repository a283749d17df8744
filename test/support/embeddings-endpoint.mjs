// An embeddings endpoint on a thread of its own, since a search blocks the thread that makes it.
// Its model only knows which words below mean the same, so it proves the plumbing and not the quality.
import http from "node:http";
import { json } from "node:stream/consumers";
import { parentPort } from "node:worker_threads";

const CONCEPTS = [/quit|terminat/gi, /salary|wages/gi, /secret|confidential/gi, /holiday|vacation/gi, /zeppelin/gi];
let requests = [];
let script = {};

function vectorOf(text) {
  const noise = Array.from({ length: 26 }, (_, at) => text.split(String.fromCharCode(97 + at)).length / text.length);
  return [...CONCEPTS.map((words) => Math.sign(text.match(words)?.length ?? 0)), ...noise];
}

const server = http.createServer(async (request, response) => {
  const body = await json(request);
  if (request.url === "/script") {
    response.end(JSON.stringify(requests));
    [requests, script] = [[], body];
    return;
  }
  requests.push({ ...body, authorization: request.headers.authorization });
  if (script.hangs) return;
  if (script.status && requests.length > (script.after ?? 0)) return void response.writeHead(script.status).end("{}");
  const data = body.input.map((text, index) => ({ index, embedding: vectorOf(text).slice(0, script.dimensions) }));
  response.end(script.reply ?? JSON.stringify({ data: data.reverse() }));
});
// A test that runs a command blocks its thread, and would not notice that an idle connection had been closed.
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => parentPort.postMessage(server.address().port));
