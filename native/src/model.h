#pragma once

#include <llama.h>

#include <memory>
#include <string>
#include <vector>

struct ModelOptions {
  std::string path;
  std::string word_split;  // overrides tokenizer.ggml.pre unless empty
  bool vocabulary_only;
};

// Throws unless the file starts with a whole, well-formed GGUF header.
void CheckGgufHeader(const std::string& path);

// Weights and vocabulary. Safe to use from several threads at once.
class Model {
 public:
  explicit Model(const ModelOptions& options);

  std::vector<llama_token> Tokenize(const std::string& text, bool parse_special) const;
  int32_t vocabulary_size() const;
  llama_model* handle() const { return model_.get(); }

 private:
  std::unique_ptr<llama_model, void (*)(llama_model*)> model_;
};
