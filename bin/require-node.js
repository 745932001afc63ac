// Ends the process under a Node that is too old. That Node has to parse this and its importers, so their syntax is plain.
import { readFileSync } from "node:fs";

const { engines } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const needed = Number(/\d+/.exec(engines.node)[0]);

if (Number.parseInt(process.versions.node, 10) < needed) {
  console.error(`kevgate: Node.js ${needed} or later is needed, and this is ${process.versions.node}`);
  process.exit(3);
}
