import { InputError } from "../../errors.js";
import { writeResult } from "../../write-file.js";
import type { Replay } from "../replay/result.js";
import { blocksOf, overviewOf } from "./contents.js";
import { htmlOf } from "./html.js";

/** Writes a replay, made with `keepEpisodes`, as one HTML page that needs nothing else. */
export async function writeReport(path: string, replay: Replay): Promise<void> {
  if (replay.episodes.length === 0 && replay.summary.tools.length > 0)
    throw new InputError("a report needs the conversations: replay with keepEpisodes");
  const overview = overviewOf(replay);
  const html = await htmlOf(overview, blocksOf(replay, overview.stops));
  await writeResult(path, html, { mode: 0o600 }); // it holds whole conversations
}
