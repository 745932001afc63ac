#include "model.h"

#include <cstdio>

#include "llama_api.h"

void CheckGgufHeader(const std::string& path) {
  gguf_context* header = api.gguf_init_from_file(path.c_str(), {/*no_alloc=*/true, /*ctx=*/nullptr});
  if (!header) throw LlamaError("llama.cpp could not read its header");
  api.gguf_free(header);
}

Model::Model(const ModelOptions& options) : model_(nullptr, api.llama_model_free) {
  llama_model_kv_override overrides[2] = {};  // an empty key ends the list
  if (!options.word_split.empty()) {
    overrides[0].tag = LLAMA_KV_OVERRIDE_TYPE_STR;
    std::snprintf(overrides[0].key, sizeof overrides[0].key, "tokenizer.ggml.pre");
    std::snprintf(overrides[0].val_str, sizeof overrides[0].val_str, "%s", options.word_split.c_str());
  }
  llama_model_params params = api.llama_model_default_params();
  params.n_gpu_layers = -1;
  // Mapped weights would change under us if the file were overwritten, and raise SIGBUS if it were cut.
  params.load_mode = LLAMA_LOAD_MODE_NONE;
  params.lazy_mode = LLAMA_LAZY_MODE_OFF;
  params.kv_overrides = overrides;
  params.vocab_only = options.vocabulary_only;
  model_.reset(api.llama_model_load_from_file(options.path.c_str(), params));
  if (!model_) throw LlamaError("llama.cpp could not load it");
  Require(!api.llama_model_has_encoder(handle()) && !api.llama_model_is_diffusion(handle()),
          "it is an encoder or a diffusion model, and the judge needs one that reads from left to right");
}

std::vector<llama_token> Model::Tokenize(const std::string& text, bool parse_special) const {
  Require(text.size() < INT32_MAX / 4, "the text is too long to tokenize");
  std::vector<llama_token> tokens(text.size() + 1);
  const auto tokenize = [&] {
    return api.llama_tokenize(api.llama_model_get_vocab(handle()), text.data(), static_cast<int32_t>(text.size()),
                              tokens.data(), static_cast<int32_t>(tokens.size()), false, parse_special);
  };
  int32_t count = tokenize();
  if (count < 0) {  // more tokens than bytes, which a vocabulary that escapes spaces can give
    tokens.resize(-count);
    count = tokenize();
  }
  tokens.resize(count);
  return tokens;
}

int32_t Model::vocabulary_size() const { return api.llama_vocab_n_tokens(api.llama_model_get_vocab(handle())); }
