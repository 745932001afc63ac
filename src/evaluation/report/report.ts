import { writeFile } from "node:fs/promises";
import { writeAtomically } from "../../models/disk.js";
import type { Replay } from "../replay/result.js";
import { pageOf } from "./html.js";

/** Writes a replay, made with `keepEpisodes`, as one HTML page that needs nothing else. */
export async function writeReport(path: string, replay: Replay): Promise<void> {
  await writeAtomically(path, (temporary) => writeFile(temporary, pageOf(replay)));
}
