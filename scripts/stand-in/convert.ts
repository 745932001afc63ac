import { open } from "node:fs/promises";
import { basename, join } from "node:path";
import {
  float32,
  type Metadata,
  type Tensor,
  valueCount,
  type WriteOptions,
  writeGguf,
} from "../../src/models/gguf-writer.js";
import { TokenType } from "../../src/models/random/vocabulary.js";
import { type TensorType, tensorTypes } from "../../src/models/tensor-types.js";
import { readText } from "../../src/read-text.js";
import { readSafetensors, type StoredTensor } from "./safetensors.js";

export const SOURCE_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"];

/** There is no `output`: SmolLM2 ties it to the embedding table. */
const GGUF_NAMES: Record<string, string> = {
  embed_tokens: "token_embd",
  norm: "output_norm",
  input_layernorm: "attn_norm",
  "self_attn.q_proj": "attn_q",
  "self_attn.k_proj": "attn_k",
  "self_attn.v_proj": "attn_v",
  "self_attn.o_proj": "attn_output",
  post_attention_layernorm: "ffn_norm",
  "mlp.gate_proj": "ffn_gate",
  "mlp.up_proj": "ffn_up",
  "mlp.down_proj": "ffn_down",
};

interface TokenizerFile {
  added_tokens: { id: number; special: boolean }[];
  model: { vocab: Record<string, number>; merges: string[] };
}

/** Converts the SmolLM2 checkpoint in the folder `source`. */
export async function convertSmolLm2(
  source: string,
  path: string,
  options: WriteOptions & { type: TensorType },
): Promise<void> {
  const [config, tokenizer, tokenizerConfig] = await Promise.all(
    SOURCE_FILES.slice(0, 3).map(async (name) => JSON.parse(await readText(join(source, name)))),
  );
  const headSize = config.hidden_size / config.num_attention_heads;
  const metadata: Metadata = {
    "general.architecture": "llama",
    "general.name": basename(source),
    "general.file_type": tensorTypes[options.type].fileType,
    "general.quantization_version": 2,
    "llama.block_count": config.num_hidden_layers,
    "llama.context_length": config.max_position_embeddings,
    "llama.embedding_length": config.hidden_size,
    "llama.feed_forward_length": config.intermediate_size,
    "llama.attention.head_count": config.num_attention_heads,
    "llama.attention.head_count_kv": config.num_key_value_heads,
    "llama.attention.layer_norm_rms_epsilon": float32(config.rms_norm_eps),
    "llama.rope.dimension_count": headSize,
    "llama.rope.freq_base": float32(config.rope_theta),
    ...vocabularyOf(tokenizer),
    "tokenizer.ggml.bos_token_id": config.bos_token_id,
    "tokenizer.ggml.eos_token_id": config.eos_token_id,
    "tokenizer.ggml.padding_token_id": config.pad_token_id,
    "tokenizer.ggml.add_bos_token": false,
    "tokenizer.chat_template": tokenizerConfig.chat_template,
  };

  const file = await open(join(source, "model.safetensors"));
  try {
    const stored = [...(await readSafetensors(file))];
    const tensors = stored.map(([name, tensor]) => convertTensor(ggufName(name), tensor, options.type, headSize));
    await writeGguf(path, metadata, tensors, options);
  } finally {
    await file.close();
  }
}

function vocabularyOf({ model, added_tokens }: TokenizerFile): Metadata {
  const tokens: string[] = [];
  for (const [token, id] of Object.entries(model.vocab)) tokens[id] = token;
  const types: number[] = tokens.map(() => TokenType.normal);
  for (const { id, special } of added_tokens) types[id] = special ? TokenType.control : TokenType.userDefined;
  return {
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": "smollm",
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": types,
    "tokenizer.ggml.merges": model.merges,
  };
}

function ggufName(name: string): string {
  const [, layer, part = ""] = /^model\.(?:layers\.(\d+)\.)?(.+)\.weight$/.exec(name) ?? [];
  if (!GGUF_NAMES[part]) throw new Error(`${name} is not a tensor of SmolLM2`);
  return `${layer ? `blk.${layer}.` : ""}${GGUF_NAMES[part]}.weight`;
}

function convertTensor(name: string, stored: StoredTensor, matrixType: TensorType, headSize: number): Tensor {
  const shape = stored.shape.toReversed();
  const type = shape.length === 1 ? "F32" : matrixType;
  const rotated = /\.attn_[qk]\./.test(name);
  const total = valueCount(shape);
  const piece = headSize * (shape[0] as number);
  return {
    name,
    shape,
    type,
    async *data() {
      for (let start = 0; start < total; start += piece) {
        const values = await stored.read(start, Math.min(piece, total - start));
        yield tensorTypes[type].encode(rotated ? interleaveHalves(values, headSize) : values);
      }
    },
  };
}

/** Transformers rotates row i of a head with row i + rows/2, and llama.cpp rotates neighbours. */
function interleaveHalves(head: Float32Array, rows: number): Float32Array {
  const width = head.length / rows;
  const interleaved = new Float32Array(head.length);
  for (let row = 0; row < rows; row++) {
    const from = (row >> 1) + (row % 2) * (rows / 2);
    interleaved.set(head.subarray(from * width, (from + 1) * width), row * width);
  }
  return interleaved;
}
