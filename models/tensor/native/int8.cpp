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
#include <cmath>
#include <cstring>
#include <vector>

#include "lanes.h"

namespace kernels::PATH {
namespace {

constexpr int64_t block = 64; // values of the depth between two widenings
constexpr int steps = block / 4;
constexpr int tile_rows = 6, tile_panels = floats_in_registers / 8;
constexpr int64_t panel_columns = lanes;
constexpr int64_t chunk_rows = 144; // what stays in the L2 cache while the panels pass
constexpr int64_t group_rows = 48; // transposed rows that are stored together: whole tiles and whole lanes
constexpr int64_t panel_block_bytes = (1 + steps) * 4 * panel_columns;
constexpr float max_length = 178; // rounding adds at most sqrt(32)/2
// The left side is stored plus 128. Two neighbours on the right stay within 128
// together, so that the instruction, which adds their products, never saturates.
constexpr float max_value = 127;

enum Side { left_side, right_side };
constexpr int8_t flip_of(Side side) { return side == left_side ? -128 : 0; }

// step is the value of one unit. Adding 0 * all_squares carries a NaN or an infinity into the result.
INLINE Floats step_of(Floats peak, Floats squares, Floats all_squares) {
  const Floats step = larger(peak * splat(1 / max_value), root(squares) * splat(1 / max_length));
  // Below this floor the squares would vanish, and with them the bound on the length.
  return larger(step, splat(1e-18f)) + all_squares * splat(0);
}

template <int bit> INLINE Floats butterfly(Floats x) {
  static constexpr auto signs = [] {
    std::array<float, lanes> signs;
    for (int i = 0; i < lanes; i++) signs[i] = i & bit ? -1 : 1;
    return signs;
  }();
  return fma(x, load(signs.data()), swapped<bit>(x));
}

// rotate spreads each value over its 16 neighbours. Done to both sides it leaves their product
// as it is, and BERT's few huge activations no longer set the step for a whole row.
INLINE Floats rotate(Floats x) { return butterfly<8>(butterfly<4>(butterfly<2>(butterfly<1>(x * splat(.25f))))); }

// quantise_row writes each block's bytes a stride apart, and returns the step. spare has room for whole blocks.
template <Side side> float quantise_row(const float *row, int64_t depth, bool rotated, float *spare, uint8_t *to, int64_t stride) {
  Floats peak = splat(0), longest = splat(0), all_squares = splat(0);
  for (int64_t start = 0; start < depth; start += block) {
    Floats squares = splat(0);
#pragma GCC unroll 4
    for (int64_t k = start; k < start + block; k += lanes) {
      Floats x = k < depth ? load(row + k) : splat(0);
      if (rotated) x = rotate(x);
      store(spare + k, x);
      squares = fma(x, x, squares), x = magnitude(x);
      peak = larger(peak, side == left_side ? x : x + swapped<1>(x));
    }
    squares = squares + swapped<8>(squares), squares = squares + swapped<4>(squares), squares = squares + swapped<1>(squares);
    longest = larger(longest, squares), all_squares = all_squares + squares;
  }
  const Floats step = step_of(largest(peak), larger(longest, swapped<2>(longest)), all_squares + swapped<2>(all_squares)), units = splat(1) / step;
  for (const float *x = spare; x < spare + depth; x += block, to += stride) {
    store_bytes(to, {load(x) * units, load(x + lanes) * units, load(x + 2 * lanes) * units, load(x + 3 * lanes) * units}, flip_of(side));
  }
  return first(step);
}

// quantise_columns writes the four values from depth k on, of 16 columns at a time, to place(k, column).
template <Side side, class Place> void quantise_columns(Matrix m, float *column_steps, Place place) {
  struct Column { Floats peak, longest, all_squares, first, second; };
  const int64_t vectors = m.count / lanes, depth = groups_of(m.depth, block) * block;
  const std::vector<float> zeros(m.count);
  const Scratch<float> memory(vectors * sizeof(Column) / sizeof(float));
  Column *columns = static_cast<Column *>(std::memset(memory.data, 0, vectors * sizeof(Column)));
  auto row = [&](int64_t k) { return k < m.depth ? m.data + k * m.count : zeros.data(); };
  for (int64_t k = 0; k < depth; k += 4) {
    const float *rows[] = {row(k), row(k + 1), row(k + 2), row(k + 3)};
    for (int64_t v = 0; v < vectors; v++) {
      const Floats a = magnitude(load(rows[0] + lanes * v)), b = magnitude(load(rows[1] + lanes * v));
      const Floats c = magnitude(load(rows[2] + lanes * v)), d = magnitude(load(rows[3] + lanes * v));
      Column &s = columns[v];
      s.first = fma(a, a, fma(b, b, s.first)), s.second = fma(c, c, fma(d, d, s.second));
      s.peak = larger(s.peak, side == left_side ? larger(larger(a, b), larger(c, d)) : larger(a + b, c + d));
      if ((k + 4) % block == 0) {
        s.longest = larger(s.longest, larger(s.first, s.second)), s.all_squares = s.all_squares + s.first + s.second;
        s.first = s.second = splat(0);
      }
    }
  }
  for (int64_t v = 0; v < vectors; v++) {
    const Floats step = step_of(columns[v].peak, columns[v].longest, columns[v].all_squares);
    store(column_steps + lanes * v, step);
    columns[v].first = splat(1) / step;
  }
  for (int64_t k = 0; k < depth; k += 4) {
    const float *rows[] = {row(k), row(k + 1), row(k + 2), row(k + 3)};
    for (int64_t v = 0, at = 0; v < vectors; v++, at += lanes) {
      const Floats units = columns[v].first;
      store_bytes<true>(place(k, at), {load(rows[0] + at) * units, load(rows[1] + at) * units, load(rows[2] + at) * units, load(rows[3] + at) * units}, flip_of(side));
    }
  }
}

// odd_curve is 1/2 + x p(x²) on [-4, 4], and 0 or 1 outside.
template <size_t n> INLINE Floats odd_curve(Floats x, const float (&p)[n]) {
  x = larger(splat(-4), smaller(splat(4), x));
  return fma(x, polynomial(x * x, p), splat(0.5f));
}

// Minimax fits: GELU to within 2e-4 and its slope to within 6e-4, which is far below a unit of int8.
constexpr float normal_cdf[] = {2.258823388e-08f, -1.588828437e-06f, 4.776391198e-05f, -8.121877056e-04f, 8.763691994e-03f, -6.455441395e-02f, 3.978702670e-01f};
constexpr float gelu_slope[] = {-2.105211156e-08f, 1.500146255e-06f, -4.559151397e-05f, 7.790520132e-04f, -8.324601215e-03f, 5.825182555e-02f, -2.659799289e-01f, 7.988481384e-01f};

// tile sums 6 rows by some panels. The strides say where the left side keeps its next row and its next four values.
// starts takes the left side's 128 back out of each column, and ahead is a panel to fetch meanwhile.
struct alignas(64) Sums { int32_t rows[tile_rows][panel_columns]; };

#ifdef AVX512
template <int row_stride, int step_stride, int block_stride, int panels>
INLINE void tile(const uint8_t *left, const uint8_t *right, const int32_t *starts, int64_t blocks, const uint8_t *ahead, Sums *sums) {
  __m512i totals[panels * tile_rows];
#pragma GCC unroll 24
  for (int i = 0; i < panels * tile_rows; i++) totals[i] = _mm512_loadu_si512(starts + i / tile_rows * panel_columns);
  for (int64_t b = 0; b < blocks; b++, left += block_stride, right += panel_block_bytes, ahead += panel_block_bytes) {
#pragma GCC unroll 2
    for (int step = 0; step < steps; step++) {
      __builtin_prefetch(ahead + 64 * (1 + step), 0, 2);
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
  for (int i = 0; i < panels * tile_rows; i++) _mm512_store_si512(sums[i / tile_rows].rows[i % tile_rows], totals[i]);
}
#else
// This one is assembly because it needs all 16 registers, and compilers spill one.
template <int row_stride, int step_stride, int block_stride, int panels>
INLINE void tile(const uint8_t *left, const uint8_t *right, const int32_t *, int64_t blocks, const uint8_t *, Sums *sums) {
  std::memset(sums, 0, sizeof(Sums));
  asm volatile(R"(
  1:
    .irp row, 0, 2, 4, 6, 8, 10
      vmovdqu (%[right]), %%ymm\row
    .endr
    .irp row, 1, 3, 5, 7, 9, 11
      vmovdqu 32(%[right]), %%ymm\row
    .endr
    .irp step, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
      vmovdqu 64*\step+64(%[right]), %%ymm12
      vmovdqu 64*\step+96(%[right]), %%ymm13
      .macro fm_row row, first, second
        vpbroadcastd %c[row_stride]*\row+%c[step_stride]*\step(%[left]), %%ymm14
        vpmaddubsw %%ymm12, %%ymm14, %%ymm15
        vpmaddubsw %%ymm13, %%ymm14, %%ymm14
        vpaddw %%ymm15, %%ymm\first, %%ymm\first
        vpaddw %%ymm14, %%ymm\second, %%ymm\second
      .endm
      fm_row 0, 0, 1; fm_row 1, 2, 3; fm_row 2, 4, 5; fm_row 3, 6, 7; fm_row 4, 8, 9; fm_row 5, 10, 11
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
#endif

// Chunk multiplies the rows that start at left, whose steps are given, with the panels of a right side.
template <bool transposed> struct Chunk {
  const uint8_t *left;
  const float *row_steps;
  int64_t rows, blocks;
  Linear right;
  float *out;

  template <int panels, bool gelu> __attribute__((noinline)) void strip(int64_t column) const {
    constexpr int row_stride = transposed ? 4 : block, step_stride = transposed ? 4 * group_rows : 4;
    constexpr int block_stride = block * (transposed ? group_rows : tile_rows);
    const int64_t columns = right.columns, panel_bytes = blocks * panel_block_bytes;
    const uint8_t *packed = static_cast<const uint8_t *>(right.packed), *panel = packed + column / panel_columns * panel_bytes;
    const float *column_steps = reinterpret_cast<const float *>(packed + columns / panel_columns * panel_bytes) + column;
    Sums sums[panels];
    for (int64_t row = 0; row < rows; row += tile_rows) {
      float *const corner = out + row * columns + column;
      for (int i = 0; i < tile_rows * panels; i++) __builtin_prefetch(corner + i % tile_rows * columns + i / tile_rows * panel_columns, 1);
      const uint8_t *from = left + (transposed ? row / group_rows * group_rows * blocks * block + row % group_rows * 4 : row * blocks * block);
      tile<row_stride, step_stride, block_stride, panels>(from, panel, reinterpret_cast<const int32_t *>(column_steps + columns), blocks,
                                                          panel + (panels + row / tile_rows % panels) * panel_bytes, sums);
      for (int64_t i = 0, count = std::min<int64_t>(tile_rows, rows - row); i < count; i++) {
        const Floats row_step = splat(row_steps[row + i]);
#pragma GCC unroll 4
        for (int p = 0; p < panels; p++) {
          const Floats offset = right.bias ? load(right.bias + column + lanes * p) : splat(0);
          const Floats value = fma(load(sums[p].rows[i]), load(column_steps + lanes * p) * row_step, offset);
          store(corner + i * columns + lanes * p, gelu ? value * odd_curve(value, normal_cdf) : value);
        }
      }
    }
  }

  template <int panels = tile_panels> void run(int64_t column = 0) const {
    for (; column + panels * panel_columns <= right.columns; column += panels * panel_columns) right.gelu ? strip<panels, true>(column) : strip<panels, false>(column);
    if constexpr (panels > 1) run<panels / 2>(column);
  }
};

// A packed matrix is panels of 16 columns, a step and a start per column, and a byte that says whether it is rotated.
// Each block of a panel starts with the sums that take the left side's 128 back out, modulo 2¹⁶.
size_t packed_size(Matrix m) { return m.count / panel_columns * groups_of(m.depth, block) * panel_block_bytes + m.count * (sizeof(float) + sizeof(int32_t)) + 1; }

void pack(Matrix m, void *packed, int threads) {
  uint8_t *panels = static_cast<uint8_t *>(packed);
  const int64_t blocks = groups_of(m.depth, block), all_blocks = m.count / panel_columns * blocks;
  float *column_steps = reinterpret_cast<float *>(panels + all_blocks * panel_block_bytes);
  panels[packed_size(m) - 1] = !m.transposed;
  auto place = [=](int64_t k, int64_t column) {
    return panels + (column / panel_columns * blocks + k / block) * panel_block_bytes + (4 + k % block) * panel_columns + column % panel_columns * 4;
  };
  if (m.transposed) {
    quantise_columns<right_side>(m, column_steps, place);
  } else {
#pragma omp parallel num_threads(threads) if (threads > 1)
    {
      const Scratch<float> spare(blocks * block);
      const Scratch<uint8_t> bytes(blocks * block);
#pragma omp for
      for (int64_t column = 0; column < m.count; column++) {
        column_steps[column] = quantise_row<right_side>(m.data + column * m.depth, m.depth, true, spare.data, bytes.data, block);
        for (int64_t k = 0; k < blocks * block; k += block) {
          uint8_t *to = place(k, column);
          for (int i = 0; i < steps; i++) std::memcpy(to + i * 4 * panel_columns, bytes.data + k + 4 * i, 4);
        }
      }
    }
  }
  for (int64_t column = 0; column < m.count; column += 8) {
    __m256i whole{};
    for (int64_t k = 0; k < blocks * block; k += block) {
      __m256i *first = reinterpret_cast<__m256i *>(place(k, column)), sum{};
      for (int step = 0; step < steps; step++) sum = _mm256_sub_epi16(sum, _mm256_maddubs_epi16(_mm256_set1_epi8(1), _mm256_loadu_si256(first + 2 * step)));
      _mm256_storeu_si256(first - 2, _mm256_slli_epi16(sum, 7));
      whole = _mm256_add_epi32(whole, _mm256_madd_epi16(sum, _mm256_set1_epi16(128)));
    }
    _mm256_storeu_si256(reinterpret_cast<__m256i *>(column_steps + m.count + column), whole);
  }
}

void multiply(Matrix m, std::span<const Linear> right, float *const *out, int threads) {
  const int64_t blocks = groups_of(m.depth, block), row_bytes = blocks * block;
  if (m.transposed) { // only ever with a transposed right side, which is not rotated
    const Scratch<uint8_t> bytes(groups_of(m.count, group_rows) * group_rows * row_bytes);
    const Scratch<float> row_steps(m.count);
    quantise_columns<left_side>(m, row_steps.data, [&](int64_t k, int64_t row) { return bytes.data + (row / group_rows * row_bytes + k) * group_rows + row % group_rows * 4; });
#pragma omp parallel for num_threads(threads) if (threads > 1)
    for (int64_t first = 0; first < m.count; first += chunk_rows) {
      for (size_t i = 0; i < right.size(); i++) {
        Chunk<true>{bytes.data + first * row_bytes, row_steps.data + first, std::min(chunk_rows, m.count - first), blocks, right[i], out[i] + first * right[i].columns}.run();
      }
    }
    return;
  }
  const bool rotated = static_cast<const uint8_t *>(right[0].packed)[packed_size({nullptr, right[0].columns, m.depth, false}) - 1];
#pragma omp parallel num_threads(threads) if (threads > 1)
  {
    const Scratch<uint8_t> bytes(chunk_rows * row_bytes);
    const Scratch<float> spare(row_bytes);
    float row_steps[chunk_rows];
#pragma omp for
    for (int64_t first = 0; first < m.count; first += chunk_rows) {
      const int64_t rows = std::min(chunk_rows, m.count - first);
      for (int64_t row = 0; row < rows; row++) {
        uint8_t *start = bytes.data + row / tile_rows * tile_rows * row_bytes + row % tile_rows * block;
        row_steps[row] = quantise_row<left_side>(m.data + (first + row) * m.depth, m.depth, rotated, spare.data, start, block * tile_rows);
      }
      for (size_t i = 0; i < right.size(); i++) Chunk<false>{bytes.data, row_steps, rows, blocks, right[i], out[i] + first * right[i].columns}.run();
    }
  }
}

void gelu(const float *x, float *out, int64_t count) {
  for (int64_t i = 0; i < count; i += lanes) store(out + i, load(x + i) * odd_curve(load(x + i), normal_cdf));
}

void gelu_backward(const float *x, const float *gradient, float *out, int64_t count) {
  for (int64_t i = 0; i < count; i += lanes) store(out + i, load(gradient + i) * odd_curve(load(x + i), gelu_slope));
}

} // namespace

extern const Int8 int8{packed_size, pack, multiply, gelu, gelu_backward};

} // namespace kernels::PATH
#endif
