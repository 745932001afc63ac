#pragma once

#include <ggml.h>

#include <memory>

// Products of Q8_0 weights with many tokens, on x86. They are two thirds of a prefill there, and the one common type
// that ggml does not repack. The arithmetic is ggml's: activations rounded to Q8_0, exact sums within each block.
class Q8Matmul {
 public:
  // The widest kernel of at most `vector_bits` that this processor runs, or null.
  static std::unique_ptr<Q8Matmul> Create(int vector_bits, int threads);
  virtual ~Q8Matmul() = default;
  virtual int vector_bits() const = 0;

  // Call on a graph's nodes before it runs. A node that is such a product becomes a custom operation of ours.
  virtual void TakeOver(ggml_tensor* node) = 0;
};
