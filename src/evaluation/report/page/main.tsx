import { render } from "preact";
import { useEffect } from "preact/hooks";
import type { Overview, Stop } from "../data.js";
import { type Report, ReportContext } from "./context.js";
import { Decisions } from "./decisions.js";
import { Policy } from "./policy.js";
import { hrefOf, type Route, useRoute } from "./route.js";
import { loadOverview } from "./store.js";
import { Summary } from "./summary.js";

const VIEWS = {
  summary: { name: "Summary", View: Summary },
  decisions: { name: "Decisions", View: Decisions },
  policy: { name: "Policy", View: Policy },
};

function viewOf({ view, decision, line }: Route): keyof typeof VIEWS {
  if (view === "decisions" || decision) return "decisions";
  return view === "policy" || line ? "policy" : "summary";
}

function App({ overview }: { overview: Overview }) {
  const [route, change] = useRoute();
  const chosen = overview.stops.findIndex(({ threshold }) => String(threshold) === route.threshold);
  const stop = chosen < 0 ? overview.ownStop : chosen;
  const linkTo = (to: Route): string => hrefOf({ ...to, threshold: route.threshold });
  const report: Report = { ...overview, route, change, linkTo, stop, figures: overview.stops[stop] as Stop };
  const view = viewOf(route);
  const { View, name } = VIEWS[view];
  const bundleName = overview.summary.bundle?.name;
  useEffect(() => {
    document.title = [name, bundleName, "kevgate report"].filter(Boolean).join(" · ");
    if (!route.decision && !route.line) scrollTo(0, 0);
  }, [view]);
  return (
    <ReportContext.Provider value={report}>
      <header>
        <p class="brand">
          <b>kevgate</b> report{bundleName && <span>{bundleName}</span>}
        </p>
        <nav aria-label="Views">
          {Object.entries(VIEWS).map(([id, { name }]) => (
            <a key={id} href={linkTo({ view: id })} aria-current={id === view ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
      </header>
      <main class={view}>
        <View />
      </main>
    </ReportContext.Provider>
  );
}

void loadOverview().then((overview) => {
  const app = document.getElementById("app") as HTMLElement;
  app.replaceChildren();
  render(<App overview={overview} />, app);
});
