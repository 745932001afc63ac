import { messageOf } from "../errors.js";
import { type Diagnosis, diagnose, type Finding } from "../judge/self-test/diagnose.js";
import { cacheDir } from "../models/cache-dir.js";
import { formatBytes } from "../models/disk.js";
import { PACKAGE } from "../package.js";
import { Sandbox } from "../sandbox/sandbox.js";
import { printable } from "../text.js";
import type { DoctorFlags } from "./doctor-command.js";
import { EXIT } from "./exit-status.js";
import { printJson } from "./output.js";
import { formatTable } from "./table.js";

const EXIT_OF = { ok: EXIT.done, failed: EXIT.flagged, untested: EXIT.couldNotCheck };

export async function runDoctor({ model, json }: DoctorFlags): Promise<void> {
  const diagnosis = await diagnose(model, console.error);
  const { backend, arithmetic, questions } = diagnosis;
  const findings = { sandbox: await checkSandbox(), backend, arithmetic, questions };
  const statuses = Object.values(findings).map(({ status }) => status);
  const status = (["failed", "untested"] as const).find((worst) => statuses.includes(worst)) ?? "ok";
  process.exitCode = EXIT_OF[status];

  const { version } = PACKAGE;
  const system = { version, node: process.version, platform: `${process.platform}-${process.arch}`, cache: cacheDir() };
  if (json) return printJson({ status, ...system, ...findings, ...diagnosis });
  const wrong = questions.status === "failed" ? questions.answers.filter(({ right }) => !right) : [];
  const lines = [
    `kevgate ${version} on Node ${system.node}, ${system.platform}, with its cache in ${system.cache}`,
    "",
    ...describeMemory(diagnosis),
    "",
    ...Object.entries(findings).map(([name, { status, detail }]) => `${name.padEnd(12)}${status.padEnd(10)}${detail}`),
    ...wrong.map(({ question, whereTrue, whereFalse }) => {
      return `  ${question} Yes got ${whereTrue} where it is true, and ${whereFalse} where it is false`;
    }),
  ];
  console.log(lines.map(printable).join("\n"));
}

function describeMemory({ memory, backend, models, recommended }: Diagnosis): string[] {
  const onGpu =
    backend.name && backend.name !== "cpu" ? `, and ${formatBytes(memory.availableBytes)} free on the GPU` : "";
  const rows = models.map(({ id, quantization, bytes, contextTokens, onDisk }) => [
    id,
    quantization,
    formatBytes(bytes),
    contextTokens ? `yes, with ${contextTokens} tokens` : "no",
    [id === recommended && "recommended", onDisk && "on disk"].filter(Boolean).join(", "),
  ]);
  const table = formatTable([["model", "type", "needs about", "fits"], ...rows], Infinity);
  return [`Memory: ${formatBytes(memory.ramBytes)} of RAM${onGpu}`, ...table.split("\n")];
}

async function checkSandbox(): Promise<Finding> {
  try {
    await (await Sandbox.open()).close();
    return { status: "ok", detail: "derive code runs" };
  } catch (error) {
    return { status: "untested", detail: messageOf(error) };
  }
}
