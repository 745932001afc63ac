#include "q8_matmul.h"

// On macOS, Accelerate takes these products.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__APPLE__)

#include <algorithm>
#include <atomic>
#include <cstring>
#include <thread>
#include <vector>

#include "llama_api.h"
#include "q8_kernels.h"

namespace {

// With fewer tokens, packing the weights costs more than it saves.
constexpr int64_t kMinTokens = 8;

template <typename Kernel>
class PackedMatmul : public Q8Matmul {
 public:
  explicit PackedMatmul(int threads) : panels_(threads) {
    // Only ggml knows how a custom operation is encoded, so it makes one for us to copy.
    ggml_context* context = api.ggml_init({/*mem_size=*/4096, /*mem_buffer=*/nullptr, /*no_alloc=*/true});
    custom_ = *api.ggml_custom_4d(context, GGML_TYPE_F32, 1, 1, 1, 1, nullptr, 0, Compute, GGML_N_TASKS_MAX, this);
    api.ggml_free(context);
  }

  int vector_bits() const override { return Kernel::kVectorBits; }

  void TakeOver(ggml_tensor* node) override {
    if (node->op != GGML_OP_MUL_MAT) return;
    const ggml_tensor* weights = node->src[0];
    const ggml_tensor* input = node->src[1];
    const bool is_plain_matrix = weights->type == GGML_TYPE_Q8_0 && !weights->extra && !weights->view_src &&
                                 weights->ne[2] * weights->ne[3] == 1 && weights->ne[1] % Kernel::kRows == 0;
    const bool is_plain_input = input->type == GGML_TYPE_F32 && api.ggml_is_contiguous(input);
    if (!is_plain_matrix || !is_plain_input || TokenCount(node) < kMinTokens) return;

    const size_t blocks = weights->ne[0] / kBlock;
    tiles_.resize(std::max(tiles_.size(), TileCount(node) * blocks));
    for (auto& panel : panels_) panel.resize(std::max(panel.size(), blocks));
    node->op = custom_.op;
    std::memcpy(node->op_params, custom_.op_params, sizeof node->op_params);
  }

 private:
  static int64_t TokenCount(const ggml_tensor* node) { return node->ne[1] * node->ne[2] * node->ne[3]; }
  static int64_t TileCount(const ggml_tensor* node) { return (TokenCount(node) + Kernel::kTokens - 1) / Kernel::kTokens; }

  static void Compute(ggml_tensor* node, int thread, int threads, void* self) {
    static_cast<PackedMatmul*>(self)->Multiply(node, thread, threads);
  }

  void Multiply(ggml_tensor* node, int thread, int threads) {
    const int64_t rows = node->ne[0], tokens = TokenCount(node), width = node->src[0]->ne[0], blocks = width / kBlock;
    const auto* weights = static_cast<const Q8Block*>(node->src[0]->data);
    const auto* input = static_cast<const float*>(node->src[1]->data);
    for (int64_t tile = thread; tile < TileCount(node); tile += threads) {
      for (int lane = 0; lane < Kernel::kTokens; lane++) {
        const int64_t token = std::min(tile * Kernel::kTokens + lane, tokens - 1);
        QuantizeToken<Kernel>(input + token * width, blocks, &tiles_[tile * blocks], lane);
      }
    }
    WaitForAll(threads);

    Panel<Kernel>* panel = panels_[thread].data();
    for (int64_t row = thread * Kernel::kRows, next; row < rows; row = next) {
      next = next_panel_.fetch_add(1) * Kernel::kRows;
      PackPanel<Kernel>(weights + row * blocks, blocks, panel);
      // Each tile fetches a part of the next panel's weights from memory while it multiplies.
      const auto* upcoming = reinterpret_cast<const char*>(weights + (next < rows ? next : row) * blocks);
      const int64_t part = Kernel::kRows * blocks * sizeof(Q8Block) / TileCount(node);
      for (int64_t tile = 0, token = 0; token < tokens; tile++, token += Kernel::kTokens) {
        alignas(64) float sums[Kernel::kTokens][Kernel::kRows];
        Kernel::Multiply(panel, &tiles_[tile * blocks], blocks, sums, upcoming + tile * part, part / blocks);
        for (int64_t lane = 0; lane < std::min<int64_t>(Kernel::kTokens, tokens - token); lane++) {
          std::memcpy(static_cast<float*>(node->data) + (token + lane) * rows + row, sums[lane], sizeof sums[lane]);
        }
      }
    }
  }

  // ggml's own barrier is not open to custom operations.
  void WaitForAll(int threads) {
    const unsigned round = round_;
    if (++arrived_ < threads) {
      while (round_ == round) std::this_thread::yield();
      return;
    }
    arrived_ = 0;
    next_panel_ = threads;  // each thread starts on the panel of its own number
    round_++;
  }

  ggml_tensor custom_;
  std::vector<Tile<Kernel>> tiles_;
  std::vector<std::vector<Panel<Kernel>>> panels_;
  std::atomic<int> arrived_{0};
  std::atomic<unsigned> round_{0};
  std::atomic<int64_t> next_panel_{0};
};

}  // namespace

std::unique_ptr<Q8Matmul> Q8Matmul::Create(int vector_bits, int threads) {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return nullptr;
  if (vector_bits >= 512 && __builtin_cpu_supports("avx512vnni")) return std::make_unique<PackedMatmul<Vnni>>(threads);
  return vector_bits >= 256 ? std::make_unique<PackedMatmul<Avx2>>(threads) : nullptr;
}

#else

std::unique_ptr<Q8Matmul> Q8Matmul::Create(int, int) { return nullptr; }

#endif
