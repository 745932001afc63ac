import { relative, resolve } from "node:path";
import { printable } from "../text.js";
import { KEVGATE, PACKAGE_ROOT, writeProject } from "./init-project.js";
import { printResult } from "./output.js";

const NEXT = [
  { does: "Watch the gate stop a wrong refund and pass the corrected one", command: "node agent.mjs" },
  {
    does: "Check one proposed call; status 1 means flagged",
    command: `${KEVGATE} check conversation.json --bundle bundle --no-judge`,
  },
  { does: "Run the bundle's cases", command: `${KEVGATE} test --bundle bundle` },
  { does: "Replay recorded conversations", command: `${KEVGATE} replay episodes.jsonl --bundle bundle --no-judge` },
  {
    does: "The gate reads the bundle. After a change to policy.md or tools.json, compile it again",
    command: `${KEVGATE} compile --policy policy.md --tools tools.json --episodes episodes.jsonl --out bundle --exchange bundle/answers`,
  },
  { does: "So far only code has checked. See which judge fits here, and how to get it", command: `${KEVGATE} doctor` },
];

export function runInit(dir: string, { json }: { json?: boolean }): void {
  const folder = resolve(dir);
  const created = writeProject(folder);
  printResult({ json }, { folder, created, next: NEXT }, () => describeProject(folder, created));
}

/** As a shell script, so that it can be pasted. */
function describeProject(folder: string, created: readonly string[]): string {
  const isUnlisted = created.includes("node_modules/kevgate") && !created.includes("package.json");
  const keep = {
    does: "Add the link to your package.json, or npm will remove it",
    command: `npm install ${quoted(PACKAGE_ROOT)}`,
  };
  const lines = [
    `# ${created.length > 0 ? `Made a project in ${folder}` : `${folder} has the project already`}`,
    ...(relative(".", folder) ? [`cd ${quoted(folder)}`] : []),
    ...[...(isUnlisted ? [keep] : []), ...NEXT].flatMap(({ does, command }) => ["", `# ${does}`, command]),
  ];
  return lines.map(printable).join("\n");
}

function quoted(path: string): string {
  if (/^[\w./:-]+$/.test(path)) return path;
  return process.platform === "win32" ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}
