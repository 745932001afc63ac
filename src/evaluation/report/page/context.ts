import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { Overview, Stop } from "../data.js";
import type { Route } from "./route.js";

export interface Report extends Overview {
  route: Route;
  change(changes: Route): void;
  /** A link to another view, at the same threshold. */
  linkTo(route: Route): string;
  /** Where the slider stands, and the figures there. */
  stop: number;
  figures: Stop;
}

export const ReportContext = createContext<Report | undefined>(undefined);

export const useReport = (): Report => useContext(ReportContext) as Report;

/** What `load` gives for this key: undefined until it is there, and never an earlier key's. */
export function useLoaded<Key, Value>(key: Key, load: (key: Key) => Promise<Value>): Value | undefined {
  const [loaded, setLoaded] = useState<{ key: Key; value: Value }>();
  useEffect(() => {
    let isWanted = true;
    void load(key).then((value) => isWanted && setLoaded({ key, value }));
    return () => {
      isWanted = false;
    };
  }, [key]);
  return loaded?.key === key ? loaded.value : undefined;
}
