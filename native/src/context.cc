#include "context.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <set>
#include <utility>

#include "llama_api.h"

namespace {

constexpr int32_t kOwnSequences = 2;
constexpr int32_t kMaxSequences = 256;  // LLAMA_MAX_SEQ, which llama.h does not export

template <typename T>
bool AllWithin(const std::vector<T>& values, int64_t limit) {
  return std::ranges::all_of(values, [=](T value) { return value >= 0 && value < limit; });
}

}  // namespace

Context::Context(std::shared_ptr<const Model> model, ContextOptions options)
    : model_(std::move(model)), options_(std::move(options)), context_(nullptr, api.llama_free) {
  const int32_t all_sequences = options_.sequences + kOwnSequences;
  Require(options_.sequences > 0 && options_.sequences <= kMaxSequences - kOwnSequences, "bad number of sequences");
  Require(all_sequences <= options_.pass_outputs && options_.pass_outputs <= options_.pass_tokens &&
              options_.pass_tokens <= options_.cells,
          "a context needs sequences + 2 <= passOutputs <= passTokens <= cells");
  Require(options_.threads > 0 && options_.threads <= GGML_MAX_N_THREADS, "bad number of threads");
  Require(AllWithin(options_.logit_tokens, model_->vocabulary_size()), "a logit token is not in the vocabulary");

  // Both rely on the CPU running every node, in the order in which the graph was built.
  if (api.ggml_backend_dev_count() == 1) {
    q8_matmul_ = Q8Matmul::Create(options_.q8_vector_bits, options_.threads);
    const int32_t last_layer = api.llama_model_n_layer(model_->handle()) - 1;
    if (options_.logit_tokens.empty()) last_store_ = "cache_v_l" + std::to_string(last_layer) + " (view)";
  }

  llama_context_params params = api.llama_context_default_params();
  params.n_ctx = options_.cells;
  params.n_batch = params.n_ubatch = options_.pass_tokens;
  params.n_seq_max = all_sequences;
  params.n_outputs_max = options_.pass_outputs;
  params.n_threads = params.n_threads_batch = options_.threads;
  params.flash_attn_type = options_.flash_attention ? LLAMA_FLASH_ATTN_TYPE_AUTO : LLAMA_FLASH_ATTN_TYPE_DISABLED;
  params.pooling_type = LLAMA_POOLING_TYPE_NONE;
  params.attention_type = LLAMA_ATTENTION_TYPE_CAUSAL;
  params.kv_unified = true;
  params.swa_full = true;
  params.cb_eval_user_data = params.abort_callback_data = this;
  params.cb_eval = [](ggml_tensor* tensor, bool asking, void* self) {
    return static_cast<Context*>(self)->OnTensor(tensor, asking);
  };
  params.abort_callback = [](void* self) {
    static_cast<Context*>(self)->on_progress_();
    return static_cast<Context*>(self)->abandoned_.load();
  };
  context_.reset(api.llama_init_from_model(model_->handle(), params));
  if (!context_) throw LlamaError("llama.cpp could not make a context");
  Require(api.llama_n_ubatch(context_.get()) >= static_cast<uint32_t>(options_.pass_tokens),
          "llama.cpp would split our passes");
}

std::vector<float> Context::Run(Pass pass, std::function<void()> on_progress) {
  const auto lock = Enter(pass.sequences);
  const size_t lanes = pass.sequences.size();
  const size_t count = pass.tokens.size();
  Require(lanes > 0 && pass.positions.size() == lanes && count > 0 && count % lanes == 0,
          "a pass needs a position and the same number of tokens for each sequence");
  Require(count <= static_cast<size_t>(options_.pass_tokens), "too many tokens for one pass");
  Require(pass.outputs.size() <= static_cast<size_t>(options_.pass_outputs), "too many outputs for one pass");
  Require(AllWithin(pass.positions, options_.cells), "a position is outside the context");
  Require(AllWithin(pass.outputs, count) &&
              std::ranges::adjacent_find(pass.outputs, std::greater_equal<>()) == pass.outputs.end(),
          "outputs must be ascending indices of tokens");

  const size_t length = count / lanes;
  std::vector<llama_pos> positions(count);
  std::vector<llama_seq_id*> sequences(count);
  std::vector<int32_t> ones(count, 1);
  std::vector<int8_t> is_output(count, 0);
  for (size_t i = 0; i < count; i++) {
    positions[i] = pass.positions[i / length] + static_cast<llama_pos>(i % length);
    sequences[i] = &pass.sequences[i / length];
  }
  for (const int32_t output : pass.outputs) is_output[output] = 1;

  rows_.clear();
  on_progress_ = std::move(on_progress);
  has_outputs_ = !pass.outputs.empty();
  const int32_t status = api.llama_decode(
      context_.get(), {static_cast<int32_t>(count), pass.tokens.data(), nullptr, positions.data(), ones.data(),
                       sequences.data(), is_output.data()});
  if (status != 0) throw LlamaError("llama_decode failed with status " + std::to_string(status));
  api.llama_synchronize(context_.get());

  if (options_.logit_tokens.empty()) {
    Require(rows_.size() == pass.outputs.size() * api.llama_model_n_embd_out(model_->handle()),
            "the model has no projection head");
    return std::move(rows_);
  }
  for (const int32_t output : pass.outputs) {
    const float* logits = api.llama_get_logits_ith(context_.get(), output);
    if (!logits) throw LlamaError("the model gave no logits");
    for (const llama_token token : options_.logit_tokens) rows_.push_back(logits[token]);
  }
  return std::move(rows_);
}

// llama.cpp first asks whether we want a tensor. If so it calls again once that is computed, and false ends the pass.
bool Context::OnTensor(ggml_tensor* tensor, bool asking) {
  if (asking) {
    if (q8_matmul_) q8_matmul_->TakeOver(tensor);
    if (!has_outputs_) return tensor->op == GGML_OP_SET_ROWS && last_store_ == tensor->name;
    return options_.logit_tokens.empty() && std::strcmp(tensor->name, "result_embd_proj") == 0;
  }
  if (has_outputs_) {
    rows_.resize(tensor->ne[0] * tensor->ne[1]);
    api.ggml_backend_tensor_get(tensor, rows_.data(), 0, rows_.size() * sizeof(float));
  }
  return false;
}

void Context::Fork(llama_seq_id from, llama_seq_id to, llama_pos length) {
  const auto lock = Lock({from, to});
  put_off_.push_back([this, from, to, length] { api.llama_memory_seq_cp(memory(), from, to, 0, length); });
}

void Context::Clear(llama_seq_id sequence) {
  const auto lock = Lock({sequence});
  put_off_.push_back([this, sequence] { api.llama_memory_seq_rm(memory(), sequence, -1, -1); });
}

Bytes Context::SaveCells(llama_seq_id sequence, llama_pos start, llama_pos end) {
  const auto lock = Enter({sequence});
  api.llama_memory_seq_cp(memory(), sequence, scratch(), start, end);
  // A copy adds attention cells but replaces the recurrent state, so this one only drops the latter.
  api.llama_memory_seq_cp(memory(), always_empty(), scratch(), -1, -1);
  const auto clear = [this](void*) { api.llama_memory_seq_rm(memory(), scratch(), -1, -1); };
  const std::unique_ptr<void, decltype(clear)> clear_on_exit(this, clear);
  return Save(scratch(), LLAMA_STATE_SEQ_FLAGS_NONE);
}

Bytes Context::SaveRecurrent(llama_seq_id sequence) {
  const auto lock = Enter({sequence});
  return Save(sequence, LLAMA_STATE_SEQ_FLAGS_PARTIAL_ONLY);
}

void Context::RestoreCells(llama_seq_id sequence, const uint8_t* data, size_t size) {
  const auto lock = Enter({sequence});
  // Restoring empties its target first, hence the detour.
  Restore(scratch(), data, size, LLAMA_STATE_SEQ_FLAGS_NONE);
  api.llama_memory_seq_cp(memory(), scratch(), sequence, -1, -1);
  api.llama_memory_seq_rm(memory(), scratch(), -1, -1);
}

void Context::RestoreRecurrent(llama_seq_id sequence, const uint8_t* data, size_t size) {
  const auto lock = Enter({sequence});
  Restore(sequence, data, size, LLAMA_STATE_SEQ_FLAGS_PARTIAL_ONLY);
}

Bytes Context::Save(llama_seq_id sequence, llama_state_seq_flags flags) {
  const size_t size = api.llama_state_seq_get_size_ext(context_.get(), sequence, flags);
  Bytes bytes{std::unique_ptr<uint8_t[]>(new uint8_t[size]), size};
  if (size == 0 || api.llama_state_seq_get_data_ext(context_.get(), bytes.data.get(), size, sequence, flags) != size) {
    throw LlamaError("llama.cpp could not save a sequence");
  }
  return bytes;
}

void Context::Restore(llama_seq_id sequence, const uint8_t* data, size_t size, llama_state_seq_flags flags) {
  if (size == 0 || api.llama_state_seq_set_data_ext(context_.get(), data, size, sequence, flags) != size) {
    api.llama_memory_seq_rm(memory(), sequence, -1, -1);
    throw LlamaError("llama.cpp could not restore a sequence");
  }
}

std::unique_lock<std::mutex> Context::Enter(const std::vector<llama_seq_id>& sequences) {
  auto lock = Lock(sequences);
  for (const auto& change : std::exchange(put_off_, {})) change();
  return lock;
}

std::unique_lock<std::mutex> Context::Lock(const std::vector<llama_seq_id>& sequences) {
  std::unique_lock<std::mutex> lock(busy_, std::try_to_lock);
  Require(lock.owns_lock(), "the context is busy");
  Require(!abandoned_, "the context is closed");
  Require(AllWithin(sequences, options_.sequences), "no such sequence");
  Require(std::set<llama_seq_id>(sequences.begin(), sequences.end()).size() == sequences.size(),
          "a sequence is named twice");
  return lock;
}

llama_memory_t Context::memory() const { return api.llama_get_memory(context_.get()); }
