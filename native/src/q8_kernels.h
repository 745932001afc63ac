// The vector code of q8_matmul.cc. Each lane of a vector is one row of the weights, so a dot product needs no
// horizontal sum, and scales are applied once a block.
#pragma once

#include <immintrin.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#define KEVGATE_AVX2 __attribute__((target("avx2,fma,f16c")))
#define KEVGATE_VNNI __attribute__((target("avx512f,avx512vnni")))

constexpr int kBlock = 32;

struct Q8Block {
  uint16_t scale;  // half precision
  int8_t values[kBlock];
};

// One block of Kernel::kRows rows of weights. A step holds four bytes of each row.
template <typename Kernel>
struct alignas(64) Panel {
  int32_t steps[Kernel::kSteps][Kernel::kRows];
  float scales[Kernel::kRows];
};

// One block of Kernel::kTokens tokens.
template <typename Kernel>
struct Tile {
  int32_t steps[Kernel::kTokens][Kernel::kSteps];
  float scales[Kernel::kTokens];
  int32_t offsets[Kernel::kTokens];  // takes back the 128 that Vnni adds to each weight
};

inline void Prefetch(const char* start, int64_t bytes) {
  for (int64_t at = 0; at < bytes; at += 64) __builtin_prefetch(start + at, 0, 2);
}

// Multiplies unsigned by signed bytes, four to a lane.
struct Vnni {
  static constexpr int kVectorBits = 512, kRows = 32, kTokens = 6, kSteps = 8;

  KEVGATE_AVX2 static __m256i TokenSteps(const int8_t* values, int) {
    return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(values));
  }
  KEVGATE_AVX2 static __m256i WeightSteps(const int8_t* values, int) {
    return _mm256_xor_si256(TokenSteps(values, 0), _mm256_set1_epi8(-128));
  }

  KEVGATE_VNNI static void Multiply(const Panel<Vnni>* panel, const Tile<Vnni>* tile, int64_t blocks,
                                    float (&sums)[kTokens][kRows], const char* upcoming, int64_t upcoming_per_block) {
    __m512 totals[kTokens][2] = {};
    for (; blocks > 0; blocks--, panel++, tile++, upcoming += upcoming_per_block) {
      Prefetch(upcoming, upcoming_per_block);
      __m512i dots[kTokens][2];
      for (int t = 0; t < kTokens; t++) dots[t][0] = dots[t][1] = _mm512_set1_epi32(tile->offsets[t]);
#pragma GCC unroll 8
      for (int step = 0; step < kSteps; step++) {
        for (int t = 0; t < kTokens; t++) {
          const __m512i token = _mm512_set1_epi32(tile->steps[t][step]);
          for (int v = 0; v < 2; v++) {
            dots[t][v] = _mm512_dpbusd_epi32(dots[t][v], _mm512_load_si512(&panel->steps[step][16 * v]), token);
          }
        }
      }
      for (int t = 0; t < kTokens; t++) {
        for (int v = 0; v < 2; v++) {
          const __m512 scale = _mm512_load_ps(&panel->scales[16 * v]) * tile->scales[t];
          totals[t][v] = _mm512_fmadd_ps(_mm512_maskz_cvtepi32_ps(0xffff, dots[t][v]), scale, totals[t][v]);
        }
      }
    }
    std::memcpy(sums, totals, sizeof sums);
  }
};

// Multiplies 16-bit values, two to a lane, since AVX2's product of bytes saturates.
struct Avx2 {
  static constexpr int kVectorBits = 256, kRows = 16, kTokens = 4, kSteps = 16;

  KEVGATE_AVX2 static __m256i TokenSteps(const int8_t* values, int first_step) {
    return _mm256_cvtepi8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(values + 2 * first_step)));
  }
  KEVGATE_AVX2 static __m256i WeightSteps(const int8_t* values, int first_step) {
    return TokenSteps(values, first_step);
  }

  KEVGATE_AVX2 static void Multiply(const Panel<Avx2>* panel, const Tile<Avx2>* tile, int64_t blocks,
                                    float (&sums)[kTokens][kRows], const char* upcoming, int64_t upcoming_per_block) {
    std::memset(sums, 0, sizeof sums);
    for (; blocks > 0; blocks--, panel++, tile++, upcoming += upcoming_per_block) {
      Prefetch(upcoming, upcoming_per_block);
      __v8si dots[kTokens][2] = {};  // as __m256i, GCC keeps each twice and runs out of registers
#pragma GCC unroll 1
      for (int step = 0; step < kSteps; step++) {
        const auto* weights = reinterpret_cast<const __m256i*>(panel->steps[step]);
        for (int t = 0; t < kTokens; t++) {
          const __m256i token = _mm256_set1_epi32(tile->steps[t][step]);
          for (int v = 0; v < 2; v++) dots[t][v] += __v8si(_mm256_madd_epi16(weights[v], token));
        }
      }
      for (int t = 0; t < kTokens; t++) {
        for (int v = 0; v < 2; v++) {
          const __m256 scale = _mm256_load_ps(&panel->scales[8 * v]) * tile->scales[t];
          float* sum = &sums[t][8 * v];
          _mm256_store_ps(sum, _mm256_fmadd_ps(_mm256_cvtepi32_ps(__m256i(dots[t][v])), scale, _mm256_load_ps(sum)));
        }
      }
    }
  }
};

// Transposes eight vectors of eight 32-bit values.
KEVGATE_AVX2 inline void Transpose(__m256i (&v)[8]) {
  __m256i w[8];
  for (int i = 0; i < 8; i += 2) {
    w[i] = _mm256_unpacklo_epi32(v[i], v[i + 1]);
    w[i + 1] = _mm256_unpackhi_epi32(v[i], v[i + 1]);
  }
  for (int i = 0; i < 8; i += 2) {
    const int from = (i & 4) + (i & 2) / 2;
    v[i] = _mm256_unpacklo_epi64(w[from], w[from + 2]);
    v[i + 1] = _mm256_unpackhi_epi64(w[from], w[from + 2]);
  }
  for (int i = 0; i < 4; i++) {
    const __m256i low = _mm256_permute2x128_si256(v[i], v[i + 4], 0x20);
    v[i + 4] = _mm256_permute2x128_si256(v[i], v[i + 4], 0x31);
    v[i] = low;
  }
}

template <typename Kernel>
KEVGATE_AVX2 void PackPanel(const Q8Block* rows, int64_t blocks, Panel<Kernel>* panel) {
  for (int row = 0; row < Kernel::kRows; row += 8) {
    for (int64_t block = 0; block < blocks; block++) {
      const Q8Block* first = rows + row * blocks + block;
      for (int step = 0; step < Kernel::kSteps; step += 8) {
        __m256i v[8];
        for (int i = 0; i < 8; i++) v[i] = Kernel::WeightSteps(first[i * blocks].values, step);
        Transpose(v);
        for (int i = 0; i < 8; i++) _mm256_store_si256(reinterpret_cast<__m256i*>(&panel[block].steps[step + i][row]), v[i]);
      }
      for (int i = 0; i < 8; i++) panel[block].scales[row + i] = _cvtsh_ss(first[i * blocks].scale);
    }
  }
}

template <typename Kernel>
KEVGATE_AVX2 void QuantizeToken(const float* input, int64_t blocks, Tile<Kernel>* tile, int lane) {
  for (; blocks > 0; blocks--, input += kBlock, tile++) {
    // Without their signs floats order as their bits do, NaN above all, so a NaN reaches the result.
    int32_t bits[kBlock], largest_bits = 0;
    std::memcpy(bits, input, sizeof bits);
    for (const int32_t value : bits) largest_bits = std::max(largest_bits, value & INT32_MAX);
    float largest;
    std::memcpy(&largest, &largest_bits, sizeof largest);

    const float factor = largest > 0 ? 127 / largest : 0;
    __m256i v[4];
    for (int i = 0; i < 4; i++) v[i] = _mm256_cvtps_epi32(_mm256_loadu_ps(input + 8 * i) * factor);
    const __m256i packed = _mm256_packs_epi16(_mm256_packs_epi32(v[0], v[1]), _mm256_packs_epi32(v[2], v[3]));
    const __m256i in_order = _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    int8_t values[kBlock];
    std::memcpy(values, &in_order, sizeof values);
    int32_t sum = 0;
    for (const int8_t value : values) sum += value;

    for (int step = 0; step < Kernel::kSteps; step += 8) {
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(&tile->steps[lane][step]), Kernel::TokenSteps(values, step));
    }
    tile->scales[lane] = _cvtsh_ss(_cvtss_sh(largest / 127, 0));
    tile->offsets[lane] = -128 * sum;
  }
}
