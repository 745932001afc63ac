import { useEffect, useRef, useState } from "preact/hooks";
import { counted } from "../../../text.js";
import { type Row, rulingAt } from "../data.js";
import { useReport } from "./context.js";
import { Badges, Decision } from "./decision.js";
import { FilterBar, useFilteredRows } from "./filters.js";
import { hrefOf } from "./route.js";
import { idOfCheck, number } from "./words.js";

const PAGE = 50;

function Entry({ row, isOpen }: { row: Row; isOpen: boolean }) {
  const { route, stop } = useReport();
  const { checks } = rulingAt(row, stop);
  return (
    <li>
      <a href={hrefOf({ ...route, decision: String(row.number) })} aria-current={isOpen}>
        <span class="title">
          <code class="cut">{row.tool ?? "a reply"}</code> <Badges row={row} />
        </span>
        <small class="cut">{row.preview}</small>
        <small class="cut">
          No. {row.number} · task {row.task}
          {checks.length > 0 && <b> · {[...new Set(checks.map(idOfCheck))].join(", ")}</b>}
        </small>
      </a>
    </li>
  );
}

/** Shows one page: the open decision's, until the reader turns it. */
function List({ rows, open }: { rows: Row[]; open: Row | undefined }) {
  const { route } = useReport();
  const [turned, setTurned] = useState<{ at: string; page: number }>();
  const at = hrefOf(route);
  const page = turned?.at === at ? turned.page : Math.floor(Math.max(0, rows.indexOf(open as Row)) / PAGE);
  const shown = rows.slice(page * PAGE, (page + 1) * PAGE);
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    const box = list.current as HTMLElement;
    const top = box.querySelector<HTMLElement>("[aria-current=true]")?.offsetTop ?? 0;
    if (top < box.scrollTop || top > box.scrollTop + box.clientHeight) box.scrollTop = top;
  }, [page, open]);
  const turn = (name: string, to: number) => (
    <button type="button" disabled={to < 0 || to * PAGE >= rows.length} onClick={() => setTurned({ at, page: to })}>
      {name}
    </button>
  );
  return (
    <section class="list" aria-label="List of decisions">
      <div class="pager">
        <p role="status">
          {rows.length > PAGE && `${number(page * PAGE + 1)}–${number(page * PAGE + shown.length)} of `}
          {rows.length > PAGE ? number(rows.length) : counted(rows.length, "decision")}
        </p>
        {rows.length > PAGE && turn("Previous", page - 1)}
        {rows.length > PAGE && turn("Next", page + 1)}
      </div>
      <ol ref={list}>
        {shown.map((row) => (
          <Entry key={row.number} row={row} isOpen={row === open} />
        ))}
      </ol>
    </section>
  );
}

export function Decisions() {
  const { rows: all, route, stop, judge } = useReport();
  const rows = useFilteredRows();
  const telling = rows?.slice(0, PAGE).find((row) => rulingAt(row, stop).outcome !== "pass") ?? rows?.[0];
  const open = route.decision ? all[Number(route.decision) - 1] : telling;
  return (
    <>
      <h1 class="unseen">Decisions</h1>
      <FilterBar />
      <div class={route.decision ? "panes chosen" : "panes"}>
        {rows ? <List rows={rows} open={open} /> : <p class="list pager">Searching…</p>}
        {open && <Decision key={open.number} row={open} />}
        {route.decision && !open && <p class="notice warning">This report has no decision {route.decision}.</p>}
      </div>
      <p class="muted">{judge.statement}</p>
    </>
  );
}
