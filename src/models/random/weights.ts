import type { Tensor } from "../gguf-writer.js";
import { ATTENTION_INTERVAL, CONVOLUTION, type KevShape } from "../kev-shapes.js";
import type { TensorType } from "../tensor-types.js";
import { randomMatrix, randomValues, vector } from "./tensors.js";

// Chosen so that a fault in reading the model moves its answers and rounding does not: test/models/random-kev.test.ts.
const GAIN = {
  recurrent: 1.5,
  /** Low, because attention's half-precision cache is where most rounding comes from. */
  attention: 0.45,
  feedForward: 0.5,
  /** On both queries and keys, so that a few positions get most of the attention. */
  attentionScores: 1.8,
  /** Small enough for the SiLU after it to be nearly linear. Its mean would otherwise fill the recurrent state. */
  convolution: 0.1,
  /** Some tokens are written in full and others hardly at all. */
  writeStrength: 3,
  head: 1.8,
};

/** Roughly the share of its state that a recurrent head loses at each token. Odd heads are the long memory. */
const DECAYS = [0.3, 1e-4, 0.02, 1e-4];

/**
 * A full-length key overwrites the past within a head's size in tokens, whatever the decay. So odd heads get keys far
 * shorter than the epsilon of their normalisation, which then leaves them at about a tenth of full length.
 */
const FAINT_KEY_LENGTH = 2e-4;

interface WeightOptions {
  type: TensorType;
  seed: number;
  tokens: number;
  /** 0 leaves the pointer head out. */
  headWidth: number;
}

/** The tensors of a Kev file, under llama.cpp's names. */
export function randomKevWeights(shape: KevShape, { type, seed, tokens, headWidth }: WeightOptions): Tensor[] {
  const { hidden, feedForward, heads, kvHeads, headSize, linearKeyHeads, linearValueHeads, linearHeadSize } = shape;
  const linearValues = linearValueHeads * linearHeadSize;
  const channels = 2 * linearKeyHeads * linearHeadSize + linearValues;

  const noise = (name: string, size: number, deviation: number): Float32Array =>
    randomValues(`${seed} ${name}`, size, deviation);
  const bias = (name: string, size: number): Tensor => vector(`${name}.bias`, noise(`${name}.bias`, size, 0.5));
  const norm = (name: string, size: number, gain = 1): Tensor =>
    vector(
      `${name}.weight`,
      noise(name, size, 0.1).map((value) => gain * (1 + value)),
    );
  /** Turns inputs of size 1 into outputs of size `gain`. */
  const matrix = (name: string, inputs: number, outputs: number, gain = 1): Tensor =>
    randomMatrix(`${name}.weight`, [inputs, outputs], { type, seed, deviation: gain / Math.sqrt(inputs) });

  /** Its channels are the queries, the keys and the values, each head by head. */
  const convolution = (name: string): Tensor => {
    const taps = noise(name, CONVOLUTION * channels, 1 / Math.sqrt(CONVOLUTION)).map((tap, index) => {
      const keyHead = Math.floor(index / CONVOLUTION / linearHeadSize) - linearKeyHeads;
      const faint = keyHead < linearKeyHeads && keyHead % 2 === 1;
      return tap * (faint ? FAINT_KEY_LENGTH / Math.sqrt(linearHeadSize) : GAIN.convolution);
    });
    return { ...vector(`${name}.weight`, taps), shape: [CONVOLUTION, channels] };
  };
  const decays = Float32Array.from(
    { length: linearValueHeads },
    (_, head) => -(DECAYS[head % DECAYS.length] as number),
  );

  const recurrent = (block: string): Tensor[] => [
    matrix(`${block}.attn_qkv`, hidden, channels),
    matrix(`${block}.attn_gate`, hidden, linearValues),
    convolution(`${block}.ssm_conv1d`),
    matrix(`${block}.ssm_alpha`, hidden, linearValueHeads, 0.5),
    matrix(`${block}.ssm_beta`, hidden, linearValueHeads, GAIN.writeStrength),
    bias(`${block}.ssm_dt`, linearValueHeads),
    vector(`${block}.ssm_a`, decays),
    norm(`${block}.ssm_norm`, linearHeadSize),
    matrix(`${block}.ssm_out`, linearValues, hidden, GAIN.recurrent),
  ];

  const attention = (block: string): Tensor[] => [
    // A query and an output gate for each head.
    matrix(`${block}.attn_q`, hidden, 2 * heads * headSize),
    matrix(`${block}.attn_k`, hidden, kvHeads * headSize),
    matrix(`${block}.attn_v`, hidden, kvHeads * headSize),
    norm(`${block}.attn_q_norm`, headSize, GAIN.attentionScores),
    norm(`${block}.attn_k_norm`, headSize, GAIN.attentionScores),
    matrix(`${block}.attn_output`, heads * headSize, hidden, GAIN.attention),
  ];

  const layer = (index: number): Tensor[] => {
    const block = `blk.${index}`;
    return [
      norm(`${block}.attn_norm`, hidden),
      ...((index + 1) % ATTENTION_INTERVAL === 0 ? attention(block) : recurrent(block)),
      norm(`${block}.post_attention_norm`, hidden),
      matrix(`${block}.ffn_gate`, hidden, feedForward),
      matrix(`${block}.ffn_up`, hidden, feedForward),
      matrix(`${block}.ffn_down`, feedForward, hidden, GAIN.feedForward),
    ];
  };

  return [
    // Larger embeddings make each layer count for less, so that a deep network does not amplify rounding.
    matrix("token_embd", hidden, tokens, Math.sqrt(hidden) * (shape.layers / 8)),
    ...Array.from({ length: shape.layers }, (_, index) => layer(index)).flat(),
    norm("output_norm", hidden),
    ...(shape.separateOutput ? [matrix("output", hidden, tokens)] : []),
    ...(headWidth > 0 ? [matrix("cls.output", hidden, headWidth, GAIN.head), bias("cls.output", headWidth)] : []),
  ];
}
