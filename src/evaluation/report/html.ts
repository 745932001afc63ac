import type { Replay } from "../replay/result.js";

export async function* pageOf(_: Replay): AsyncGenerator<string> {
  yield await Promise.reject(new Error("the report's page is not built yet"));
}
