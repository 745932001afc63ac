#pragma once

#include <llama.h>

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "model.h"
#include "q8_matmul.h"

struct ContextOptions {
  int32_t cells;         // tokens that all sequences hold together
  int32_t sequences;
  int32_t pass_tokens;   // the most that one pass takes
  int32_t pass_outputs;  // the most rows that one pass gives
  int32_t threads;
  bool flash_attention;
  int32_t q8_vector_bits;  // the widest Q8Matmul to use; 0 leaves those products to ggml
  // An output row holds these tokens' logits. With none, it is the model's projection head, and the LM head is skipped.
  std::vector<llama_token> logit_tokens;
};

// One micro-batch: the same number of tokens for each sequence, laid out one sequence after another.
struct Pass {
  std::vector<llama_seq_id> sequences;
  std::vector<llama_pos> positions;  // of each sequence's first token
  std::vector<llama_token> tokens;
  std::vector<int32_t> outputs;  // ascending indices into `tokens`
};

struct Bytes {
  std::unique_ptr<uint8_t[]> data;
  size_t size;
};

// Sequences that share one attention cache. Every argument that would make llama.cpp abort is refused first.
// A call made while another is running throws.
class Context {
 public:
  Context(std::shared_ptr<const Model> model, ContextOptions options);

  // On the CPU, `on_progress` is called after each operation of the pass, from the thread that called Run.
  std::vector<float> Run(Pass pass, std::function<void()> on_progress);

  // These two walk every cell, too slowly for the event loop, so they only take effect with the next other call.
  // Fork gives `to`, which is empty, the first `length` attention cells of `from` and its recurrent state.
  void Fork(llama_seq_id from, llama_seq_id to, llama_pos length);
  void Clear(llama_seq_id sequence);
  void CatchUp() { Enter({}); }

  // Attention cells can be saved for any range of positions; the recurrent state exists only at a sequence's end.
  Bytes SaveCells(llama_seq_id sequence, llama_pos start, llama_pos end);
  Bytes SaveRecurrent(llama_seq_id sequence);
  // Adds the cells to the sequence and leaves it without a recurrent state.
  void RestoreCells(llama_seq_id sequence, const uint8_t* data, size_t size);
  void RestoreRecurrent(llama_seq_id sequence, const uint8_t* data, size_t size);

  // Cuts short a pass on the CPU, from any thread. That damages other sequences too, so nothing works afterwards.
  void Abandon() { abandoned_ = true; }

  // Of the Q8Matmul in use, or 0.
  int q8_vector_bits() const { return q8_matmul_ ? q8_matmul_->vector_bits() : 0; }

 private:
  std::unique_lock<std::mutex> Lock(const std::vector<llama_seq_id>& sequences);
  // Lock, then what Fork and Clear have put off.
  std::unique_lock<std::mutex> Enter(const std::vector<llama_seq_id>& sequences);
  bool OnTensor(ggml_tensor* tensor, bool asking);
  Bytes Save(llama_seq_id sequence, llama_state_seq_flags flags);
  void Restore(llama_seq_id sequence, const uint8_t* data, size_t size, llama_state_seq_flags flags);
  llama_memory_t memory() const;

  // Two sequences of our own follow the caller's.
  llama_seq_id scratch() const { return options_.sequences; }
  llama_seq_id always_empty() const { return options_.sequences + 1; }

  const std::shared_ptr<const Model> model_;
  const ContextOptions options_;
  std::mutex busy_;
  std::vector<std::function<void()>> put_off_;
  std::atomic<bool> abandoned_{false};
  std::function<void()> on_progress_ = [] {};
  std::unique_ptr<Q8Matmul> q8_matmul_;
  std::string last_store_;  // the name of the last tensor that a pass without outputs needs, where we know it
  bool has_outputs_ = false;
  std::vector<float> rows_;
  std::unique_ptr<llama_context, void (*)(llama_context*)> context_;
};
