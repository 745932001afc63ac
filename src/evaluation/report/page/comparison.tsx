import { counted } from "../../../text.js";
import { withInterval } from "../../figures.js";
import type { Setup } from "../../replay/result.js";
import { useReport } from "./context.js";
import { RatesTable } from "./rates-table.js";
import { idOfCheck, number } from "./words.js";

const describe = ({ bundle, judge, threshold }: Setup): string =>
  [
    bundle ? `${bundle.name} (${bundle.sha256.slice(0, 8)})` : "no bundle",
    judge ? `${judge.model} at threshold ${threshold}` : "no judge",
  ].join(", ");

const points = (change: number): string => `${change > 0 ? "+" : ""}${number(change * 100)}`;

export function Comparison() {
  const { summary, secondJudge } = useReport();
  const { comparison } = summary;
  if (!comparison) return null;
  const { agreed, total, change, errors, differences } = comparison;
  const rows = [
    { name: "This gate", about: describe(summary), rates: summary.rates.writes },
    { name: "The second gate", about: describe(comparison), rates: comparison.rates.writes },
  ];
  return (
    <section id="comparison">
      <h2>Against a second gate</h2>
      <p>
        As replayed, the two agree on {number(agreed)} of {counted(total, "decision")}.{" "}
        {agreed < total && (
          <a href="#view=decisions&differing=yes">See the {number(total - agreed)} on which they differ.</a>
        )}
      </p>
      <RatesTable heading="Gate" rows={rows} />
      <ul>
        {change.wrong && (
          <li>
            Wrong writes caught, second gate less this one: {withInterval(change.wrong, points)} percentage points.
          </li>
        )}
        {change.right && (
          <li>
            Right writes flagged, second gate less this one: {withInterval(change.right, points)} percentage points.
          </li>
        )}
        {errors > 0 && <li>The second gate could not check {counted(errors, "proposal")}.</li>}
        {differences.map(({ place, tool = "a reply", second }, index) => (
          <li key={index}>
            Only the second gate checks {tool} at {place}, and flags it for {second.map(idOfCheck).join(", ")}.
          </li>
        ))}
        <li>In the second gate: {secondJudge}</li>
      </ul>
    </section>
  );
}
