// Starts a server with the command after the first argument, prints its verdict on that conversation, and stops it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";

const [file, command, ...args] = process.argv.slice(2);
const { messages, now } = JSON.parse(readFileSync(file, "utf8"));
const server = spawn(command, args, { stdio: ["ignore", "pipe", "inherit"] });
try {
  const { url } = JSON.parse((await once(server.stdout, "data"))[0]);
  const response = await fetch(`${url}/v1/check`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ messages: messages.slice(0, -1), proposal: messages.at(-1), now }),
  });
  console.log(JSON.stringify({ port: Number(new URL(url).port), verdict: await response.json() }));
} finally {
  server.kill();
}
