import type { ComponentChildren } from "preact";
import { percent, rangeOf } from "../../figures.js";
import type { Label, Rate, Rates } from "../../replay/result.js";
import { useReport } from "./context.js";
import type { Filters } from "./route.js";
import { FLAGGED_NAMES, outOf } from "./words.js";

export interface RatesRow {
  name: ComponentChildren;
  about?: string | undefined;
  /** Or the reason why there are none. */
  rates: Rates | string;
  /** Picks this row's calls from the list of decisions. */
  filters?: Filters;
}

/** The labels that occur. */
export function labelsIn(...all: Rates[]): Label[] {
  return (Object.keys(FLAGGED_NAMES) as Label[]).filter((label) => all.some((rates) => rates[label].total > 0));
}

/** A share as a bar, with its interval as a line across the bar's end. */
export function Bar({ rate: { share }, label }: { rate: Rate; label: Label }) {
  const { low = 0, high = 0 } = share?.interval ?? {};
  return (
    <span class={`bar ${label}`} aria-hidden="true">
      <span class="share" style={{ width: `${(share?.value ?? 0) * 100}%` }} />
      {high > low && <span class="interval" style={{ left: `${low * 100}%`, width: `${(high - low) * 100}%` }} />}
    </span>
  );
}

function RateCell({ rate, label, filters }: { rate: Rate; label: Label; filters: Filters | undefined }) {
  const { linkTo } = useReport();
  if (!rate.share) return <td class="muted empty">–</td>;
  const href = filters && rate.flagged > 0 && linkTo({ view: "decisions", outcome: "held", label, ...filters });
  return (
    <td data-heading={FLAGGED_NAMES[label]}>
      <span class="figures">
        <b>{percent(rate.share.value)}</b> {href ? <a href={href}>{outOf(rate)}</a> : <span>{outOf(rate)}</span>}
      </span>
      <Bar rate={rate} label={label} />
      <small>{rangeOf(rate.share)}</small>
    </td>
  );
}

export function RatesTable({ heading, rows }: { heading: string; rows: RatesRow[] }) {
  const labels = labelsIn(...rows.flatMap(({ rates }) => (typeof rates === "string" ? [] : [rates])));
  return (
    <table class="rates" aria-label={heading}>
      <thead>
        <tr>
          <th scope="col">{heading}</th>
          {labels.map((label) => (
            <th key={label} scope="col">
              {FLAGGED_NAMES[label]}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ name, about, rates, filters }, index) => (
          <tr key={index}>
            <th scope="row">
              {name}
              {about && <small>{about}</small>}
            </th>
            {typeof rates === "string" ? (
              <td class="muted" colSpan={labels.length || 1}>
                {rates}
              </td>
            ) : (
              labels.map((label) => <RateCell key={label} rate={rates[label]} label={label} filters={filters} />)
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
