import { formatBytes } from "../../models/disk.js";
import type { BenchRow } from "./bench.js";

type Column = [heading: string, cell: (row: BenchRow) => string | number | undefined];

export const figure = (value: number): string =>
  value.toLocaleString("en", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
export const caseName = ({ scenario, concurrency }: BenchRow): string =>
  scenario === "concurrent" ? `${concurrency} at once` : scenario;

const COLUMNS: Column[] = [
  ["check", caseName],
  ["state", (row) => row.stateTokens],
  ["unread", (row) => row.newTokens],
  ["questions", (row) => row.questions],
  ["n", (row) => row.checks],
  ["p50 ms", (row) => row.p50Ms],
  ["p95 ms", (row) => row.p95Ms],
  ["checks/s", (row) => row.checksPerSecond],
  ["tokens/s", (row) => row.tokensPerSecond],
  ["peak RAM", (row) => formatBytes(row.peakMemoryBytes)],
  ["GPU", (row) => row.gpuMemoryBytes && formatBytes(row.gpuMemoryBytes)],
  ["peer p50", ({ peer }) => peer?.p50Ms],
  ["peer p95", ({ peer }) => peer?.p95Ms],
  ["speed-up", ({ peer }) => peer && `${figure(peer.speedup)}x`],
  ["max diff", ({ peer }) => peer?.largestDifference.toFixed(4)],
];

/** The cells of one model's rows, the headings first, without the columns that have nothing in them. */
export function benchCells(rows: readonly BenchRow[]): string[][] {
  const columns = COLUMNS.filter(([, cell]) => rows.some((row) => cell(row) !== undefined));
  const textOf = (value: string | number = ""): string => (typeof value === "number" ? figure(value) : value);
  return [columns.map(([heading]) => heading), ...rows.map((row) => columns.map(([, cell]) => textOf(cell(row))))];
}
