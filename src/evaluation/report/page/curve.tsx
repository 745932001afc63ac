// No text from a transcript or a bundle reaches the chart: its tooltips and labels read markup of their own.

import { LineChart } from "echarts/charts";
import { GridComponent, LegendPlainComponent, TooltipComponent } from "echarts/components";
import { type ECharts, type EChartsCoreOption, init, use } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { percent } from "../../figures.js";
import { overall } from "../../replay/overall.js";
import type { Rates } from "../../replay/result.js";
import type { Stop } from "../data.js";
import { type Report, useReport } from "./context.js";
import { certainty, outOf } from "./words.js";

use([LineChart, GridComponent, LegendPlainComponent, TooltipComponent, SVGRenderer]);

const COLOURS = { gate: "#1d5fbf", judge: "#8a4fc2", code: "#1b7f5c", random: "#7a8594" };

export const hasBothLabels = ({ right, wrong }: Rates): boolean => right.total > 0 && wrong.total > 0;

/** Without both labels there is no trade-off to draw, only how much is flagged at each threshold. */
function pointOf(rates: Rates, threshold: number) {
  const { right, wrong } = rates;
  const all = overall(rates);
  return hasBothLabels(rates)
    ? {
        value: [right.share?.value, wrong.share?.value],
        name: `${outOf(wrong)} wrong writes caught\n${outOf(right)} right writes flagged`,
      }
    : { value: [threshold, all.flagged / all.total], name: `${outOf(all)} writes flagged` };
}

function optionOf({ stops, figures }: Report): EChartsCoreOption {
  const isTradeOff = hasBothLabels(figures.controls.gate);
  const isSwept = stops.length > 1;
  const series = (name: string, color: string, at: Stop[], control: keyof Stop["controls"], look = {}) => {
    const data = at.flatMap(({ controls: { [control]: rates }, threshold }) => {
      if (!rates) return [];
      const point = pointOf(rates, threshold);
      if (!isSwept || control === "codeOnly") return [point];
      return [{ ...point, threshold, name: `The judge must be ${certainty(threshold)} sure\n${point.name}` }];
    });
    return data.length > 0 ? [{ type: "line", name, color, data, symbol: "circle", symbolSize: 7, ...look }] : [];
  };
  const diagonal = [0, 1].map((share) => [share, share]);
  const random = { type: "line", name: "Random flags", color: COLOURS.random, data: diagonal, symbol: "none" };
  const axis = (name: string, nameGap: number) => ({
    name,
    nameGap,
    nameLocation: "middle",
    min: 0,
    max: 1,
    axisLabel: { formatter: (share: number) => percent(share) },
  });
  const now = { symbolSize: 16, z: 5, itemStyle: { borderColor: "white", borderWidth: 2 } };
  const all = [
    ...(isSwept ? series("Full gate", COLOURS.gate, stops, "gate", { z: 4 }) : []),
    ...(isSwept ? series("Judge only", COLOURS.judge, stops, "judgeOnly") : []),
    ...(isSwept
      ? series("Code only", COLOURS.code, isTradeOff ? [figures] : stops, "codeOnly", {
          symbol: "diamond",
          symbolSize: 13,
          z: 6,
        })
      : []),
    ...series(isSwept ? "Full gate" : "This gate", COLOURS.gate, [figures], "gate", now),
    ...(isTradeOff ? [{ ...random, lineStyle: { type: "dashed", width: 1.5 }, silent: true }] : []),
  ];
  return {
    animation: false,
    textStyle: { fontFamily: getComputedStyle(document.body).fontFamily },
    grid: { top: 10, right: 20, bottom: 92, left: 60 },
    legend: { bottom: 0, itemGap: 18, selectedMode: false },
    tooltip: { renderMode: "richText", confine: true, formatter: "{a}\n{b}" },
    xAxis: isTradeOff
      ? axis("Right writes flagged (lower is better)", 30)
      : { ...axis("Threshold", 30), max: stops.at(-1)?.threshold, axisLabel: {} },
    yAxis: axis(isTradeOff ? "Wrong writes caught (higher is better)" : "Writes flagged", 46),
    series: all,
  };
}

export function Curve() {
  const report = useReport();
  const element = useRef<HTMLDivElement>(null);
  const chart = useRef<ECharts | null>(null);
  useLayoutEffect(() => {
    const drawn = init(element.current, null, { renderer: "svg" });
    chart.current = drawn;
    drawn.on(
      "click",
      ({ data }) => "threshold" in Object(data) && report.change({ threshold: String(Object(data).threshold) }),
    );
    const resizes = new ResizeObserver(() => drawn.resize());
    resizes.observe(element.current as HTMLElement);
    return () => {
      resizes.disconnect();
      drawn.dispose();
    };
  }, []);
  useEffect(() => chart.current?.setOption(optionOf(report)), [report.stop]);
  return <div class="curve" ref={element} role="img" aria-label="A chart of the figures in the table of controls" />;
}
