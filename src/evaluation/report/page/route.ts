// All that the reader has chosen stands in the URL's fragment, so that any view can be linked to.
import { useEffect, useState } from "preact/hooks";

export type Filters = Partial<Record<"outcome" | "label" | "kind" | "tool" | "check" | "search" | "differing", string>>;
export type Route = Filters & Partial<Record<"view" | "threshold" | "decision" | "line", string>>;

const currentRoute = (): Route => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function hrefOf(route: Route): string {
  return `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`;
}

/** `change` leaves no step in the browser's history, as a slider and a search box should not. */
export function useRoute(): [route: Route, change: (changes: Route) => void] {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  const change = (changes: Route): void => {
    setRoute({ ...route, ...changes });
    history.replaceState(null, "", hrefOf({ ...route, ...changes }));
  };
  return [route, change];
}
