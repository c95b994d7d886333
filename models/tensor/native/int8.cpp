// Matrix products in 8 bits, with a scale per row and per column, so that a
// sentence's result does not depend on its batch.
//
// Libraries widen each pair of products to 32 bits at once, which takes as long
// as the products do. Here a lane sums 32 products in 16 bits first. The scales
// keep the length of those 32 values under 181 on both sides, so that by
// Cauchy-Schwarz the sum fits whatever the data is.
//
// With AVX-512 VNNI one instruction multiplies and widens. That path reads the
// same bytes and gets the same whole numbers, so both give equal results.
#include "kernels.h"

#ifdef __x86_64__
#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <vector>

#pragma GCC target("avx2,fma")
#include <immintrin.h>

namespace kernels {
namespace {

constexpr int64_t block = 64; // values of the depth between two widenings
constexpr int steps = block / 4;
constexpr int tile_rows = 6, panel_columns = 16;
constexpr int64_t chunk_rows = 96; // what stays in the L2 cache while the panels pass
constexpr int64_t group_rows = 24; // transposed rows that are stored together: whole tiles and whole vectors
constexpr int64_t panel_block_bytes = (1 + steps) * 4 * panel_columns;
constexpr float max_length = 178; // rounding adds at most sqrt(32)/2
// The left side is stored plus 128. Two neighbours on the right stay within 128
// together, so that the instruction, which adds their products, never saturates.
constexpr float max_value = 127;

enum Side { left_side, right_side };

int64_t groups_of(int64_t count, int64_t size) { return (count + size - 1) / size; }
__m256 magnitude(__m256 x) { return _mm256_andnot_ps(_mm256_set1_ps(-0.f), x); }
__m256 neighbours(__m256 x) { return _mm256_permute_ps(x, 0b10110001); }
__m256 halves_swapped(__m256 x) { return _mm256_permute2f128_ps(x, x, 1); }

// step is the value of one unit. Adding 0 * total carries a NaN or an infinity into the result.
__m256 step_of(__m256 peak, __m256 squares, __m256 total) {
  __m256 step = _mm256_max_ps(peak * (1 / max_value), _mm256_sqrt_ps(squares) * (1 / max_length));
  // Below this floor the squares would vanish, and with them the bound on the length.
  return _mm256_max_ps(step, _mm256_set1_ps(1e-18f)) + total * 0.f;
}

template <Side side> float row_step(const float *row, int64_t depth) {
  __m256 peak{}, longest{}, total{};
  for (int64_t start = 0; start < depth; start += block) {
    __m256 squares{};
    for (int64_t k = start; k < std::min(start + block, depth); k += 16) {
      __m256 a = magnitude(_mm256_loadu_ps(row + k)), b = magnitude(_mm256_loadu_ps(row + k + 8));
      squares += a * a + b * b;
      peak = _mm256_max_ps(peak, side == left_side ? _mm256_max_ps(a, b) : _mm256_max_ps(a + neighbours(a), b + neighbours(b)));
    }
    squares += neighbours(squares);
    squares += halves_swapped(squares);
    longest = _mm256_max_ps(longest, squares), total += squares;
  }
  __m256 step = step_of(_mm256_max_ps(peak, halves_swapped(peak)), longest, total);
  return std::max(std::max(step[0], step[1]), std::max(step[2], step[3])) + 0.f * (step[0] + step[2]);
}

__m256 hadamard(__m256 x) {
  x = neighbours(x) + x * _mm256_setr_ps(1, -1, 1, -1, 1, -1, 1, -1);
  x = _mm256_permute_ps(x, 0b01001110) + x * _mm256_setr_ps(1, 1, -1, -1, 1, 1, -1, -1);
  return halves_swapped(x) + x * _mm256_setr_ps(1, 1, 1, 1, -1, -1, -1, -1);
}

// rotate spreads each value over its 16 neighbours. Done to both sides it leaves their product as it
// is, and BERT's few huge activations no longer set the step for a whole row. The result lasts until the next call.
const float *rotate(const float *row, int64_t depth) {
  thread_local std::vector<float> memory;
  memory.resize(std::max<size_t>(memory.size(), depth));
  float *rotated = memory.data();
  for (int64_t k = 0; k < depth; k += 16) {
    const __m256 a = hadamard(_mm256_loadu_ps(row + k) * .25f), b = hadamard(_mm256_loadu_ps(row + k + 8) * .25f);
    _mm256_storeu_ps(rotated + k, a + b), _mm256_storeu_ps(rotated + k + 8, a - b);
  }
  return rotated;
}

// quantise_row hands each 32 bytes to put, with zeros up to the end of the last block.
template <Side side, class Put> float quantise_row(const float *row, int64_t depth, Put put) {
  const float step = row_step<side>(row, depth), units = 1 / step;
  auto sixteen = [&](int64_t k) {
    if (k >= depth) return _mm256_setzero_si256();
    return _mm256_packs_epi32(_mm256_cvtps_epi32(_mm256_loadu_ps(row + k) * units), _mm256_cvtps_epi32(_mm256_loadu_ps(row + k + 8) * units));
  };
  for (int64_t k = 0; k < groups_of(depth, block) * block; k += 32) {
    __m256i bytes = _mm256_permutevar8x32_epi32(_mm256_packs_epi16(sixteen(k), sixteen(k + 16)), _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    put(k, side == left_side ? bytes ^ _mm256_set1_epi8(-128) : bytes);
  }
  return step;
}

// quantise_columns hands put the four values from depth k on, for eight columns at a time.
template <Side side, class Put> void quantise_columns(Matrix m, float *column_steps, Put put) {
  struct Sums { __m256 peak, longest, total, first, second; };
  const int64_t vectors = m.count / 8, depth = groups_of(m.depth, block) * block;
  std::vector<float> zeros(m.count), memory(vectors * sizeof(Sums) / sizeof(float) + 8);
  Sums *sums = reinterpret_cast<Sums *>((reinterpret_cast<uintptr_t>(memory.data()) + 31) & ~uintptr_t(31));
  auto row = [&](int64_t k) { return k < m.depth ? m.data + k * m.count : zeros.data(); };
  for (int64_t k = 0; k < depth; k += 4) {
    const float *rows[] = {row(k), row(k + 1), row(k + 2), row(k + 3)};
    for (int64_t v = 0; v < vectors; v++) {
      auto value = [&](int i) { return magnitude(_mm256_loadu_ps(rows[i] + 8 * v)); };
      const __m256 a = value(0), b = value(1), c = value(2), d = value(3);
      Sums &s = sums[v];
      s.first += a * a + b * b, s.second += c * c + d * d;
      s.peak = _mm256_max_ps(s.peak, side == left_side ? _mm256_max_ps(_mm256_max_ps(a, b), _mm256_max_ps(c, d)) : _mm256_max_ps(a + b, c + d));
      if ((k + 4) % block == 0) {
        s.longest = _mm256_max_ps(s.longest, _mm256_max_ps(s.first, s.second)), s.total += s.first + s.second;
        s.first = s.second = __m256{};
      }
    }
  }
  for (int64_t v = 0; v < vectors; v++) {
    const __m256 step = step_of(sums[v].peak, sums[v].longest, sums[v].total);
    _mm256_storeu_ps(column_steps + 8 * v, step);
    sums[v].first = 1.f / step;
  }
  const __m256i interleave = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
  for (int64_t k = 0; k < depth; k += 4) {
    const float *rows[] = {row(k), row(k + 1), row(k + 2), row(k + 3)};
    for (int64_t v = 0; v < vectors; v++) {
      auto value = [&](int i) { return _mm256_cvtps_epi32(_mm256_loadu_ps(rows[i] + 8 * v) * sums[v].first); };
      __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(value(0), value(1)), _mm256_packs_epi32(value(2), value(3)));
      bytes = _mm256_shuffle_epi8(bytes, interleave);
      put(k, 8 * v, side == left_side ? bytes ^ _mm256_set1_epi8(-128) : bytes);
    }
  }
}

void store(uint8_t *to, __m256i bytes) { _mm256_storeu_si256(reinterpret_cast<__m256i *>(to), bytes); }
__m256i load(const uint8_t *from) { return _mm256_loadu_si256(reinterpret_cast<const __m256i *>(from)); }

// odd_curve is 1/2 + x p(x²) on [-4, 4], and 0 or 1 outside.
template <size_t n> __m256 odd_curve(__m256 x, const float (&p)[n]) {
  x = _mm256_max_ps(_mm256_set1_ps(-4), _mm256_min_ps(_mm256_set1_ps(4), x));
  __m256 square = x * x, sum = _mm256_set1_ps(p[0]);
#pragma GCC unroll 8
  for (size_t i = 1; i < n; i++) sum = sum * square + p[i];
  return x * sum + 0.5f;
}

// Minimax fits: GELU to within 2e-4 and its slope to within 6e-4, which is far below a unit of int8.
constexpr float normal_cdf[] = {2.258823388e-08f, -1.588828437e-06f, 4.776391198e-05f, -8.121877056e-04f, 8.763691994e-03f, -6.455441395e-02f, 3.978702670e-01f};
constexpr float gelu_slope[] = {-2.105211156e-08f, 1.500146255e-06f, -4.559151397e-05f, 7.790520132e-04f, -8.324601215e-03f, 5.825182555e-02f, -2.659799289e-01f, 7.988481384e-01f};

// tile sums 6 rows by 16 columns. The strides say where the left side keeps its next row and its next four values.
// It is assembly because it needs all 16 registers, and compilers spill one.
template <int row_stride, int step_stride, int block_stride>
void tile(const uint8_t *left, const uint8_t *right, int64_t blocks, __m256i (&sums)[2 * tile_rows]) {
  for (auto &sum : sums) sum = __m256i{};
  asm volatile(R"(
  1:
    .irp row, 0, 1, 2, 3, 4, 5
      vmovdqu (%[right]), %%ymm\row
    .endr
    .irp row, 6, 7, 8, 9, 10, 11
      vmovdqu 32(%[right]), %%ymm\row
    .endr
    .irp step, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
      vmovdqu 64*\step+64(%[right]), %%ymm12
      vmovdqu 64*\step+96(%[right]), %%ymm13
      .macro fm_row row, second
        vpbroadcastd %c[row_stride]*\row+%c[step_stride]*\step(%[left]), %%ymm14
        vpmaddubsw %%ymm12, %%ymm14, %%ymm15
        vpmaddubsw %%ymm13, %%ymm14, %%ymm14
        vpaddw %%ymm15, %%ymm\row, %%ymm\row
        vpaddw %%ymm14, %%ymm\second, %%ymm\second
      .endm
      fm_row 0, 6; fm_row 1, 7; fm_row 2, 8; fm_row 3, 9; fm_row 4, 10; fm_row 5, 11
      .purgem fm_row
    .endr
    vpcmpeqw %%ymm15, %%ymm15, %%ymm15
    vpsrlw $15, %%ymm15, %%ymm15
    .irp sum, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
      vpmaddwd %%ymm15, %%ymm\sum, %%ymm\sum
      vpaddd 32*\sum(%[sums]), %%ymm\sum, %%ymm\sum
      vmovdqa %%ymm\sum, 32*\sum(%[sums])
    .endr
    add %[block_stride], %[left]
    add %[panel_stride], %[right]
    dec %[blocks]
    jnz 1b
  )"
               : [left] "+r"(left), [right] "+r"(right), [blocks] "+r"(blocks)
               : [sums] "r"(sums), [row_stride] "i"(row_stride), [step_stride] "i"(step_stride), [block_stride] "i"(block_stride),
                 [panel_stride] "i"(panel_block_bytes)
               : "memory", "cc", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11",
                 "xmm12", "xmm13", "xmm14", "xmm15");
}

// wide_tile sums 6 rows by some panels. starts takes the left side's 128 back out of each column.
template <int row_stride, int step_stride, int block_stride, int panels>
__attribute__((target("avx512f,avx512vnni"))) void wide_tile(const uint8_t *left, const uint8_t *right, const int32_t *starts, int64_t blocks,
                                                             __m256i (*sums)[2 * tile_rows]) {
  __m512i totals[panels * tile_rows];
#pragma GCC unroll 24
  for (int i = 0; i < panels * tile_rows; i++) totals[i] = _mm512_loadu_si512(starts + i / tile_rows * panel_columns);
  for (int64_t b = 0; b < blocks; b++, left += block_stride, right += panel_block_bytes) {
#pragma GCC unroll 2
    for (int step = 0; step < steps; step++) {
      __m512i columns[panels];
#pragma GCC unroll 4
      for (int p = 0; p < panels; p++) columns[p] = _mm512_loadu_si512(right + p * blocks * panel_block_bytes + 64 * (1 + step));
#pragma GCC unroll 6
      for (int row = 0; row < tile_rows; row++) {
        int32_t four;
        std::memcpy(&four, left + row * row_stride + step * step_stride, 4);
        const __m512i values = _mm512_set1_epi32(four);
        // The intrinsic makes GCC 12 copy each sum to another register and back.
#pragma GCC unroll 4
        for (int p = 0; p < panels; p++) asm("vpdpbusd %2, %1, %0" : "+v"(totals[p * tile_rows + row]) : "v"(values), "v"(columns[p]));
      }
    }
  }
#pragma GCC unroll 24
  for (int i = 0; i < panels * tile_rows; i++) {
    sums[i / tile_rows][i % tile_rows] = _mm512_castsi512_si256(totals[i]);
    sums[i / tile_rows][tile_rows + i % tile_rows] = _mm512_extracti64x4_epi64(totals[i], 1);
  }
}

constexpr int wide_panels = 4;
std::atomic<bool> vnni_allowed{true};

struct Product {
  const uint8_t *right;
  const float *bias;
  int64_t columns, blocks;
  bool gelu;

  // chunk multiplies the rows that start at left, whose steps are given, with every panel.
  template <bool transposed> void chunk(const uint8_t *left, const float *row_steps, int64_t rows, float *out) const {
    const int64_t panel_bytes = blocks * panel_block_bytes;
    const float *column_steps = reinterpret_cast<const float *>(right + columns / panel_columns * panel_bytes);
    const int32_t *starts = reinterpret_cast<const int32_t *>(column_steps + columns);
    constexpr int row_stride = transposed ? 4 : block, step_stride = transposed ? 4 * group_rows : 4;
    constexpr int block_stride = block * (transposed ? group_rows : tile_rows);
    const bool vnni = vnni_allowed && __builtin_cpu_supports("avx512vnni");
    __m256i sums[wide_panels][2 * tile_rows];
    for (int64_t column = 0, panels; column < columns; column += panels * panel_columns) {
      const uint8_t *panel = right + column / panel_columns * panel_bytes;
      panels = vnni && columns - column >= wide_panels * panel_columns ? wide_panels : 1;
      for (int64_t row = 0; row < rows; row += tile_rows) {
        for (int i = 0; i < tile_rows * panels; i++) __builtin_prefetch(out + (row + i % tile_rows) * columns + column + i / tile_rows * panel_columns, 1);
        const uint8_t *from = left + (transposed ? row / group_rows * group_rows * blocks * block + row % group_rows * 4 : row * blocks * block);
        if (panels == 1) tile<row_stride, step_stride, block_stride>(from, panel, blocks, sums[0]);
        else wide_tile<row_stride, step_stride, block_stride, wide_panels>(from, panel, starts + column, blocks, sums);
        for (int half = 0; half < 2 * panels; half++) {
          const int64_t at = column + 8 * half;
          const __m256 step = _mm256_loadu_ps(column_steps + at), offset = bias ? _mm256_loadu_ps(bias + at) : __m256{};
          for (int64_t i = 0; i < std::min<int64_t>(tile_rows, rows - row); i++) {
            const __m256 value = _mm256_cvtepi32_ps(sums[half / 2][half % 2 * tile_rows + i]) * (step * row_steps[row + i]) + offset;
            _mm256_storeu_ps(out + (row + i) * columns + at, gelu ? value * odd_curve(value, normal_cdf) : value);
          }
        }
      }
    }
  }
};

} // namespace

// A packed matrix is panels of 16 columns, a step and a start per column, and a byte that says whether it is rotated.
// Each block of a panel starts with the sums that take the left side's 128 back out, modulo 2¹⁶.
size_t packed_size(Matrix m) { return m.count / panel_columns * groups_of(m.depth, block) * panel_block_bytes + m.count * (sizeof(float) + sizeof(int32_t)) + 1; }

void allow_vnni(bool allowed) { vnni_allowed = allowed; }

void pack(Matrix m, void *packed, int threads) {
  uint8_t *panels = static_cast<uint8_t *>(packed);
  const int64_t blocks = groups_of(m.depth, block), all_blocks = m.count / panel_columns * blocks;
  float *column_steps = reinterpret_cast<float *>(panels + all_blocks * panel_block_bytes);
  panels[packed_size(m) - 1] = !m.transposed;
  auto place = [=](int64_t k, int64_t column) {
    return panels + (column / panel_columns * blocks + k / block) * panel_block_bytes + (4 + k % block) * panel_columns + column % panel_columns * 4;
  };
  if (m.transposed) {
    quantise_columns<right_side>(m, column_steps, [&](int64_t k, int64_t column, __m256i bytes) { store(place(k, column), bytes); });
  } else {
#pragma omp parallel for num_threads(threads) if (threads > 1)
    for (int64_t column = 0; column < m.count; column++) {
      column_steps[column] = quantise_row<right_side>(rotate(m.data + column * m.depth, m.depth), m.depth, [&](int64_t k, __m256i bytes) {
        uint8_t *to = place(k, column);
        for (int i = 0; i < 8; i++) std::memcpy(to + i * 4 * panel_columns, reinterpret_cast<const uint8_t *>(&bytes) + 4 * i, 4);
      });
    }
  }
  for (int64_t column = 0; column < m.count; column += 8) {
    __m256i whole{};
    for (int64_t k = 0; k < blocks * block; k += block) {
      uint8_t *first = place(k, column);
      __m256i sum{};
      for (int step = 0; step < steps; step++) sum = _mm256_sub_epi16(sum, _mm256_maddubs_epi16(_mm256_set1_epi8(1), load(first + step * 64)));
      store(first - 64, _mm256_slli_epi16(sum, 7));
      whole = _mm256_add_epi32(whole, _mm256_madd_epi16(sum, _mm256_set1_epi16(128)));
    }
    store(reinterpret_cast<uint8_t *>(column_steps + m.count + column), whole);
  }
}

void multiply(Matrix m, const void *packed, int64_t columns, const float *bias, bool gelu, float *out, int threads) {
  const Product product{static_cast<const uint8_t *>(packed), bias, columns, groups_of(m.depth, block), gelu};
  const int64_t row_bytes = product.blocks * block;
  if (m.transposed) { // only ever with a transposed right side, which is not rotated
    std::vector<uint8_t> memory(groups_of(m.count, group_rows) * group_rows * row_bytes);
    std::vector<float> row_steps(m.count);
    quantise_columns<left_side>(m, row_steps.data(), [&](int64_t k, int64_t row, __m256i bytes) {
      store(&memory[(row / group_rows * row_bytes + k) * group_rows + row % group_rows * 4], bytes);
    });
#pragma omp parallel for num_threads(threads) if (threads > 1)
    for (int64_t first = 0; first < m.count; first += chunk_rows) {
      product.chunk<true>(&memory[first * row_bytes], &row_steps[first], std::min(chunk_rows, m.count - first), out + first * columns);
    }
    return;
  }
  const bool rotated = product.right[packed_size({nullptr, columns, m.depth, false}) - 1];
#pragma omp parallel num_threads(threads) if (threads > 1)
  {
    std::vector<uint8_t> memory(chunk_rows * row_bytes);
    float row_steps[chunk_rows];
#pragma omp for
    for (int64_t first = 0; first < m.count; first += chunk_rows) {
      const int64_t rows = std::min(chunk_rows, m.count - first);
      for (int64_t row = 0; row < rows; row++) {
        uint8_t *start = &memory[row / tile_rows * tile_rows * row_bytes + row % tile_rows * block];
        const float *values = m.data + (first + row) * m.depth;
        row_steps[row] = quantise_row<left_side>(rotated ? rotate(values, m.depth) : values, m.depth, [&](int64_t k, __m256i bytes) {
          store(start + k / block * block * tile_rows + k % block, bytes);
        });
      }
      product.chunk<false>(memory.data(), row_steps, rows, out + first * columns);
    }
  }
}

void gelu(const float *x, float *out, int64_t count) {
  for (int64_t i = 0; i < count; i += 8) _mm256_storeu_ps(out + i, _mm256_loadu_ps(x + i) * odd_curve(_mm256_loadu_ps(x + i), normal_cdf));
}

void gelu_backward(const float *x, const float *gradient, float *out, int64_t count) {
  for (int64_t i = 0; i < count; i += 8) _mm256_storeu_ps(out + i, _mm256_loadu_ps(gradient + i) * odd_curve(_mm256_loadu_ps(x + i), gelu_slope));
}

} // namespace kernels
#endif
