import { standInModel } from "../scripts/stand-in.js";
import { DEFAULT_MODEL } from "../src/models/default-model.js";
import { DownloadError, pullModel } from "../src/models/hub/pull.js";
import { withProgressBar } from "../src/models/progress-bar.js";
import { listModels } from "../src/models/store.js";

const SMALLEST_KEV = "kev-0.8b";

/** A Kev that is on disk or can be had. Only this example settles for a stand-in: the library never does. */
export async function findModel(): Promise<{ model: string; caveat?: string }> {
  const onDisk = (await listModels()).filter(({ status }) => status === "ready").map(({ id }) => id);
  const model = onDisk.find((id) => id === DEFAULT_MODEL) ?? onDisk[0] ?? SMALLEST_KEV;
  try {
    if (onDisk.length === 0) {
      await withProgressBar(model, (onProgress) => pullModel(model, { onProgress, onNotice: console.error }));
    }
  } catch (error) {
    if (!(error instanceof DownloadError)) throw error;
    console.error(error.message);
    const caveat = "Kev could not be downloaded. The judge is a small stand-in, and its probabilities mean little.";
    return { model: await standInModel(), caveat };
  }
  if (!model.startsWith(SMALLEST_KEV)) return { model };
  return { model, caveat: `${model} is only for trying things. For real use: kevgate models pull ${DEFAULT_MODEL}` };
}
