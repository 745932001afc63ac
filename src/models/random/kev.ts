import { float32, type Metadata, tensorBytes, type WriteOptions, writeGguf } from "../gguf-writer.js";
import { ATTENTION_INTERVAL, CONVOLUTION, type KevShape, type KevShapeName, kevShapes } from "../kev-shapes.js";
import { type TensorType, tensorTypes } from "../tensor-types.js";
import { copyVocabulary, learnVocabulary, padVocabulary } from "./vocabulary.js";
import { randomKevWeights } from "./weights.js";

export { type KevShape, type KevShapeName, kevShapes };

export interface RandomKevOptions extends WriteOptions {
  shape: KevShapeName | KevShape;
  /** Of the matrices; norms, biases and convolutions stay F32, as in real files. */
  type?: TensorType;
  seed?: number;
  /** A GGUF file whose tokenizer is copied, or a text whose words become the tokens. The default knows few words. */
  vocabulary?: string | { corpus: string };
  /** Replaces keys, or removes them with `undefined`. The pointer head follows `qwen35.embedding_length_out`. */
  metadata?: Metadata;
}

/** Always learnt, since llama.cpp refuses a vocabulary without merges. */
const OPTION_WORDS = "yes\nno";

/** Kev's row of tokens, for llama-server. kevgate builds its rows itself. */
const SYSTEMONE_TEMPLATE = [
  "<|fim_prefix|>{{ state }}<|fim_middle|>{{ instructions }}",
  "{% for option in options %}",
  "{% set label = {'false': 'no', 'true': 'yes'}[option.key] if type == 'noul' else option.key %}",
  "<|box_start|>",
  "{% if type != 'score' %}{{ label }}{{ ': ' if option.description else '' }}{% endif %}",
  "{{ option.description or '' }}",
  "<|box_end|>",
  "{% endfor %}",
  "<|fim_suffix|>",
].join("");

/**
 * Writes a file that has Kev's layout and random weights. It runs as fast as Kev and through the same code, and its
 * answers mean nothing. The same options give the same bytes.
 */
export async function writeRandomKev(path: string, options: RandomKevOptions): Promise<void> {
  const { type = "Q8_0", seed = 0, vocabulary = { corpus: "" } } = options;
  const shape: KevShape = typeof options.shape === "string" ? kevShapes[options.shape] : options.shape;
  const words =
    typeof vocabulary === "string"
      ? await copyVocabulary(vocabulary)
      : learnVocabulary(`${OPTION_WORDS}\n${vocabulary.corpus}`, shape.embeddingRows);
  const tokens = shape.embeddingRows ?? words["tokenizer.ggml.tokens"].length;

  const metadata: Metadata = {
    "general.architecture": "qwen35",
    "general.type": "model",
    "general.name": `Random weights in the shape of Kev (${typeof options.shape === "string" ? options.shape : "custom"})`,
    "general.file_type": tensorTypes[type].fileType,
    "general.quantization_version": 2,
    "kevgate.random_weights": true,
    ...networkMetadata(shape),
    "qwen35.embedding_length_out": 512,
    "qwen35.decision.type": "kev",
    // Real files repeat one value. Three show up a reader that takes the wrong one.
    "qwen35.decision.temperature.noul": float32(2.0),
    "qwen35.decision.temperature.choice": float32(2.4),
    "qwen35.decision.temperature.score": float32(2.8),
    ...padVocabulary(words, tokens),
    "tokenizer.chat_templates": ["systemone"],
    "tokenizer.chat_template.systemone": SYSTEMONE_TEMPLATE,
    ...options.metadata,
  };
  const headWidth = Number(metadata["qwen35.embedding_length_out"] ?? 0);
  await writeGguf(path, metadata, randomKevWeights(shape, { type, seed, tokens, headWidth }), options);
}

export function randomKevBytes(name: KevShapeName, type: TensorType): number {
  const shape: KevShape = kevShapes[name];
  const tensors = randomKevWeights(shape, { type, seed: 0, tokens: shape.embeddingRows ?? 0, headWidth: 512 });
  return tensors.reduce((bytes, tensor) => bytes + tensorBytes(tensor), 0);
}

function networkMetadata(shape: KevShape): Metadata {
  return {
    "qwen35.block_count": shape.layers,
    "qwen35.context_length": 262_144,
    "qwen35.embedding_length": shape.hidden,
    "qwen35.feed_forward_length": shape.feedForward,
    "qwen35.full_attention_interval": ATTENTION_INTERVAL,
    "qwen35.attention.head_count": shape.heads,
    "qwen35.attention.head_count_kv": shape.kvHeads,
    "qwen35.attention.key_length": shape.headSize,
    "qwen35.attention.value_length": shape.headSize,
    "qwen35.attention.layer_norm_rms_epsilon": float32(1e-6),
    "qwen35.rope.freq_base": float32(1e7),
    "qwen35.rope.dimension_count": 64,
    "qwen35.rope.dimension_sections": [11, 11, 10, 0],
    "qwen35.ssm.conv_kernel": CONVOLUTION,
    "qwen35.ssm.state_size": shape.linearHeadSize,
    "qwen35.ssm.group_count": shape.linearKeyHeads,
    "qwen35.ssm.time_step_rank": shape.linearValueHeads,
    "qwen35.ssm.inner_size": shape.linearValueHeads * shape.linearHeadSize,
  };
}
