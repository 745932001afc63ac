import { type Row, rulingAt } from "../data.js";
import { useLoaded, useReport } from "./context.js";
import type { Filters } from "./route.js";
import { search } from "./search.js";
import { ThresholdSlider } from "./threshold.js";
import { idOfCheck, KIND_NAMES, LABEL_NAMES, OUTCOME_NAMES } from "./words.js";

/** Undefined while a search is under way. */
export function useFilteredRows(): Row[] | undefined {
  const { rows, route, stop } = useReport();
  const text = route.search?.trim() ?? "";
  const found = useLoaded(text, async (text) => (text ? search(rows, text) : undefined));
  if (text && !found) return undefined;
  return rows.filter((row) => {
    const { outcome, checks } = rulingAt(row, stop);
    return (
      (!route.outcome || (row.isChecked && [outcome, outcome !== "pass" && "held"].includes(route.outcome))) &&
      (!route.label || route.label === row.label) &&
      (!route.kind || route.kind === row.kind) &&
      (!route.tool || route.tool === row.tool) &&
      (!route.check || checks.includes(route.check)) &&
      (!route.differing || row.second) &&
      (!found || found.has(row.number))
    );
  });
}

type Options = [value: string, name: string][];

function Choice({ filter, name, options }: { filter: keyof Filters; name: string; options: Options }) {
  const { route, change } = useReport();
  const chosen = route[filter] ?? "";
  const isListed = !chosen || options.some(([value]) => value === chosen);
  return (
    <label>
      {name}
      <select value={chosen} onChange={({ currentTarget }) => change({ [filter]: currentTarget.value })}>
        {[["", "Any"], ...options, ...(isListed ? [] : [[chosen, chosen]])].map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

export function FilterBar() {
  const { rows, route, change, summary } = useReport();
  const occurring = <Value extends string>(values: Value[], nameOf: (value: Value) => string): Options =>
    [...new Set(values)].sort().map((value) => [value, nameOf(value)]);
  const kinds = occurring(
    rows.map(({ kind }) => kind),
    (kind) => KIND_NAMES[kind],
  );
  const labels = occurring(
    rows.map(({ label }) => label),
    (label) => LABEL_NAMES[label],
  );
  const tools = occurring(
    rows.flatMap(({ tool }) => tool ?? []),
    String,
  );
  const ofTool = rows.filter(({ tool }) => !route.tool || tool === route.tool);
  const checks = occurring(
    ofTool.flatMap(({ rulings }) => rulings.at(-1)?.checks ?? []),
    (check) => `${idOfCheck(check)} (${check.split(":")[0]})`,
  );
  const outcomes: Options = [
    ["held", OUTCOME_NAMES.flag],
    ["pass", OUTCOME_NAMES.pass],
    ["error", OUTCOME_NAMES.error],
  ];
  return (
    <search class="filters">
      <label class="search">
        Search
        <input
          type="search"
          placeholder="A task, an id, or any words"
          value={route.search ?? ""}
          onInput={({ currentTarget }) => change({ search: currentTarget.value })}
        />
      </label>
      <Choice filter="outcome" name="Outcome" options={outcomes} />
      <Choice filter="label" name="Label" options={labels} />
      {kinds.length > 1 && <Choice filter="kind" name="Kind" options={kinds} />}
      <Choice filter="tool" name="Tool" options={tools} />
      <Choice filter="check" name="Finding" options={checks} />
      {summary.comparison && <Choice filter="differing" name="Second gate" options={[["yes", "Differs"]]} />}
      <ThresholdSlider />
    </search>
  );
}
