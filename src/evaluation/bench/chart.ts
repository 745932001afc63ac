import { init } from "echarts";
import type { BenchRow } from "./bench.js";
import { caseName, figure } from "./table.js";

const BAR_HEIGHT = 22;

/** An SVG of the median waits. Every model has the same cases, in the same order. */
export function benchChart(models: readonly (readonly BenchRow[])[]): string {
  const cases = models[0] ?? [];
  const waits = models.map((rows) => ({ name: rows[0]?.model, data: rows.map(({ p50Ms }) => p50Ms) }));
  if (cases[0]?.peer) waits.push({ name: "peer", data: cases.map(({ peer }) => peer?.p50Ms as number) });
  const label = { show: true, position: "right", formatter: ({ value }: { value: number }) => `${figure(value)} ms` };
  const height = 140 + cases.length * (waits.length + 1) * BAR_HEIGHT;
  const chart = init(null, null, { renderer: "svg", ssr: true, width: 860, height });
  chart.setOption({
    animation: false,
    backgroundColor: "white",
    title: { text: `Median wait for a check, on ${cases[0]?.backend}`, left: "center", top: 12 },
    legend: { top: 44, itemGap: 60 },
    grid: { top: 84, left: 220, right: 90, bottom: 40 },
    xAxis: { type: "value", name: "ms" },
    yAxis: {
      type: "category",
      inverse: true,
      data: cases.map((row) => `${caseName(row)}\n${figure(row.stateTokens)} tokens, ${row.questions} questions`),
    },
    series: waits.map((series) => ({ ...series, type: "bar", label })),
  });
  const svg = chart.renderToSVGString();
  chart.dispose();
  return svg;
}
