import { catalogue } from "../../models/catalogue.js";
import { DEFAULT_MODEL } from "../../models/default-model.js";
import { type KevShapeName, kevShapes } from "../../models/kev-shapes.js";
import { DEFAULT_CONTEXTS, kevContextBytes } from "../llama/memory.js";
import type { Backend } from "../llama/settings.js";
import { TUNINGS } from "../llama/settings.js";

/** Larger models are a choice of accuracy over speed, which is the user's to make. */
const PREFERRED = [DEFAULT_MODEL, "kev-4b-q4_k_m", "kev-0.8b"];

export interface EntryFit {
  id: string;
  quantization: string;
  /** The longest default context with which it fits, or null. */
  contextTokens: number | null;
  /** An estimate for weights and that context, or the shortest. */
  bytes: number;
}

export function fitCatalogue(
  backend: Backend,
  availableBytes: number,
): { fits: EntryFit[]; recommended: string | null } {
  const fits = catalogue.map(({ id, quantization, bytes, approximateBytes }): EntryFit => {
    const shape = kevShapes[id.split("-")[1] as KevShapeName];
    const choices = DEFAULT_CONTEXTS.flatMap((contextTokens) =>
      TUNINGS[backend].map((tuning) => {
        const context = kevContextBytes(shape, { ...tuning, cells: contextTokens + tuning.passTokens });
        return { id, quantization, contextTokens, bytes: (bytes ?? approximateBytes ?? 0) + context };
      }),
    );
    const fit = choices.find(({ bytes }) => bytes <= availableBytes);
    return fit ?? { ...(choices.at(-1) as EntryFit), contextTokens: null };
  });
  const recommended = PREFERRED.find((id) => fits.some((fit) => fit.id === id && fit.contextTokens));
  return { fits, recommended: recommended ?? null };
}
