import { SingleBar } from "cli-progress";
import { formatBytes } from "./disk.js";

export type OnProgress = (bytes: number, total: number) => void;

/** Shows the progress of `work` on stderr from its first report: a bar on a terminal, otherwise a line every 5 s. */
export async function withProgressBar<T>(label: string, work: (onProgress: OnProgress) => Promise<T>): Promise<T> {
  const bar = new SingleBar({
    format: `${label} [{bar}] {percentage}% of {size}`,
    barsize: 30,
    noTTYOutput: true,
    notTTYSchedule: 5000,
    // The default turns the terminal's wrapping off, and an interrupt would leave it so.
    linewrap: true,
  });
  try {
    return await work((bytes, total) => {
      if (bar.isActive) bar.update(bytes);
      else bar.start(total, bytes, { size: formatBytes(total) });
    });
  } finally {
    bar.stop();
  }
}
