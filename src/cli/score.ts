import type { ByMetric } from "../evaluation/score/metrics.js";
import { distinct } from "../evaluation/score/notes.js";
import type { RunScore } from "../evaluation/score/run.js";
import { type ScoreReport, score } from "../evaluation/score/score.js";
import type { Interval } from "../evaluation/statistics.js";
import { printable } from "../text.js";
import { EXIT } from "./exit-status.js";
import { printResult } from "./output.js";
import type { ScoreFlags } from "./score-command.js";
import { formatTable } from "./table.js";

const points = (signDisplay: "never" | "exceptZero"): ((fraction: number) => string) => {
  const { format } = new Intl.NumberFormat("en", { minimumFractionDigits: 1, maximumFractionDigits: 1, signDisplay });
  return (fraction) => format(fraction * 100);
};
const [plain, signed] = [points("never"), points("exceptZero")];
const range = ({ low, high }: Interval, format: typeof plain): string => `[${format(low)}, ${format(high)}]`;

function origin({ name, sources }: RunScore): string[] {
  const named = (label: string, values: string[]): string[] => (values.length > 0 ? [label + values.join(", ")] : []);
  const benchmarks = distinct(sources, "benchmark");
  if (benchmarks.length === 0) return [];
  const versions = distinct(sources, "version").map((version) =>
    version.replace(/^([\da-f]{12})[\da-f]+$/, "commit $1"),
  );
  const parts = [
    `${benchmarks.join(", ")} ${versions.join(", ") || "(version not recorded)"}`,
    ...named("", distinct(sources, "domain")),
    ...named("agent ", distinct(sources, "agent")),
    ...named("user ", distinct(sources, "user")),
  ];
  return [`${name}: ${parts.join("; ")}`];
}

function formatScores({ runs, comparisons, notes }: ScoreReport): string {
  const ks = [...new Set(runs.map((run) => run.k))].filter((k) => k > 1).sort((a, b) => b - a);
  const cells = <T>({ passAt, passHat }: ByMetric<T>, format: (figure: T) => string): string[] =>
    [...ks.flatMap((k) => [passAt[k], passHat[k]]), passHat[1]].map((each) => (each === undefined ? "" : format(each)));
  const interval = "  95% interval";
  const table = formatTable([
    ["run", "tasks", "trials", ...ks.flatMap((k) => [`pass@${k}`, `pass^${k}`]), "pass^1"],
    ...runs.flatMap((run) => [
      [run.name, run.tasks, run.trials, ...cells(run, plain)],
      [interval, "", "", ...cells(run.intervals, (each) => range(each, plain))],
    ]),
    ...comparisons.flatMap((each) => [
      [
        runs.length > 2 ? `difference, ${each.run}` : "difference",
        each.tasks,
        "",
        ...cells(each, ({ value }) => signed(value)),
      ],
      [interval, "", "", ...cells(each, (estimate) => range(estimate.interval, signed))],
    ]),
  ]);
  return [table, "", ...[...runs.flatMap(origin), ...notes].map(printable)].join("\n").trimEnd();
}

export async function runScore(files: string[], { baseline, run, k, json }: ScoreFlags): Promise<number> {
  const grouped = (name: string, group?: string[]): { name: string; files: string[] }[] =>
    group ? [{ name, files: group }] : [];
  const report = await score([...grouped("baseline", baseline), ...files, ...grouped("run", run)], { k });
  const unreadable = report.runs.flatMap((each) => each.unreadable);
  for (const { place, problem } of unreadable) console.error(printable(`${place}: ${problem}`));
  printResult({ json }, report, () => formatScores(report));
  return unreadable.length > 0 ? EXIT.badInput : EXIT.done;
}
