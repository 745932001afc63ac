/** The dimensions of a Qwen3.5 network. Every fourth layer is attention; the others are recurrent ("linear"). */
export interface KevShape {
  layers: number;
  hidden: number;
  feedForward: number;
  heads: number;
  kvHeads: number;
  headSize: number;
  linearKeyHeads: number;
  linearValueHeads: number;
  linearHeadSize: number;
  /** Rows of the embedding table. Without it, there is one for each token of the vocabulary. */
  embeddingRows?: number;
  /** The language-model head has its own matrix instead of sharing the embedding table. */
  separateOutput?: boolean;
}

export const ATTENTION_INTERVAL = 4;
export const CONVOLUTION = 4;

const qwen35 = { headSize: 256, linearKeyHeads: 16, linearHeadSize: 128, embeddingRows: 248_320 };
const large = { ...qwen35, kvHeads: 4, separateOutput: true };

export const kevShapes = {
  "0.8b": { ...qwen35, layers: 24, hidden: 1024, feedForward: 3584, heads: 8, kvHeads: 2, linearValueHeads: 16 },
  "4b": { ...qwen35, layers: 32, hidden: 2560, feedForward: 9216, heads: 16, kvHeads: 4, linearValueHeads: 32 },
  "9b": { ...large, layers: 32, hidden: 4096, feedForward: 12288, heads: 16, linearValueHeads: 32 },
  "27b": { ...large, layers: 64, hidden: 5120, feedForward: 17408, heads: 24, linearValueHeads: 48 },
  /** For tests. Its width differs from the pointer head's 512, so that reading the wrong tensor shows. */
  tiny: {
    layers: 8,
    hidden: 96,
    feedForward: 128,
    heads: 2,
    kvHeads: 1,
    headSize: 64,
    linearKeyHeads: 2,
    linearValueHeads: 4,
    linearHeadSize: 32,
  },
} satisfies Record<string, KevShape>;

export type KevShapeName = keyof typeof kevShapes;
