// llama.cpp, looked up at run time in the libraries that node-llama-cpp has loaded. Nothing is linked, so one binary
// serves every backend.
#pragma once

#include <llama.h>

#include <stdexcept>
#include <string>
#include <vector>

#define KEVGATE_LLAMA_FUNCTIONS(X) \
  X(ggml_backend_dev_count)        \
  X(ggml_backend_tensor_get)       \
  X(ggml_custom_4d)                \
  X(ggml_free)                     \
  X(ggml_init)                     \
  X(ggml_is_contiguous)            \
  X(gguf_free)                     \
  X(gguf_init_from_file)           \
  X(llama_context_default_params)  \
  X(llama_decode)                  \
  X(llama_free)                    \
  X(llama_get_logits_ith)          \
  X(llama_get_memory)              \
  X(llama_init_from_model)         \
  X(llama_log_set)                 \
  X(llama_memory_seq_cp)           \
  X(llama_memory_seq_rm)           \
  X(llama_model_default_params)    \
  X(llama_model_free)              \
  X(llama_model_get_vocab)         \
  X(llama_model_has_encoder)       \
  X(llama_model_is_diffusion)      \
  X(llama_model_load_from_file)    \
  X(llama_model_n_embd_out)        \
  X(llama_model_n_layer)           \
  X(llama_n_ubatch)                \
  X(llama_state_seq_get_data_ext)  \
  X(llama_state_seq_get_size_ext)  \
  X(llama_state_seq_set_data_ext)  \
  X(llama_synchronize)             \
  X(llama_tokenize)                \
  X(llama_vocab_n_tokens)

struct LlamaApi {
#define X(name) decltype(&::name) name = nullptr;
  KEVGATE_LLAMA_FUNCTIONS(X)
#undef X
};

extern LlamaApi api;

// Fills `api` from libraries that are already in the process, and takes over llama.cpp's log.
void BindLlama(const std::vector<std::string>& library_paths);

// Makes every later context attend over its whole cache under a mask. llama.cpp takes that only from the environment.
void ShareAttention();

void ClearLlamaErrors();

// `what`, followed by the first error that llama.cpp has logged on this thread since ClearLlamaErrors.
std::runtime_error LlamaError(const std::string& what);

inline void Require(bool condition, const char* message) {
  if (!condition) throw std::runtime_error(message);
}
