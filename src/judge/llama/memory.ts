// Estimates of memory that need no native code.

import { totalmem } from "node:os";
import { ATTENTION_INTERVAL, CONVOLUTION, type KevShape } from "../../models/kev-shapes.js";
import { DEFAULT_CONTEXT_TOKENS } from "../judge.js";
import type { Tuning } from "./settings.js";

export const DEFAULT_CONTEXTS = [DEFAULT_CONTEXT_TOKENS, 16_384, 8_192];
/** The activations of one token in a pass, in floats for each unit of the model's width. */
const ACTIVATION_WIDTHS = 24;

type Context = Tuning & { cells: number };

/** All the RAM that this process is allowed. */
export const ramBytes = (): number => Math.min(totalmem(), process.constrainedMemory() || Infinity);

/** The addon keeps two of its own. */
export const sequencesOf = ({ sequences }: Tuning): number => sequences + 2;

/** Activations and the attention mask. */
export function passBytes(width: number, { passTokens, cells }: Context): number {
  return passTokens * (4 * ACTIVATION_WIDTHS * width + 2 * cells);
}

/** What `fitModel` finds from a file, for a Kev that is not on disk. */
export function kevContextBytes(shape: KevShape, context: Context): number {
  const { layers, kvHeads, headSize, linearKeyHeads, linearValueHeads, linearHeadSize: size } = shape;
  const attentionLayers = layers / ATTENTION_INTERVAL;
  const cellBytes = attentionLayers * 2 * 2 * kvHeads * headSize; // keys and values, in F16
  const layerState =
    linearValueHeads * size * size + (CONVOLUTION - 1) * (2 * linearKeyHeads + linearValueHeads) * size;
  const stateBytes = 4 * (layers - attentionLayers) * layerState;
  const logitBytes = 4 * context.passOutputs * (shape.embeddingRows ?? 0);
  return context.cells * cellBytes + sequencesOf(context) * stateBytes + logitBytes + passBytes(shape.hidden, context);
}
