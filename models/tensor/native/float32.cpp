// Small products, layer norm, and attention without padding. A head of a sentence fits
// the L1 cache, where libtorch would call BLAS twice for it and copy it four times.
// Its own fused kernel hides the probabilities that CiSL reads.
#include "kernels.h"

#ifdef __x86_64__
#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "lanes.h"

namespace kernels::PATH {
namespace {

// A tile's sums fill three quarters of the registers.
constexpr int tile_rows = 6, tile_vectors = floats_in_registers / 8;

struct Product {
  int64_t rows, columns, depth;
  Strided a;
  const float *b;
  int64_t b_row;
  const float *bias;
  float *out;
  int64_t out_row;

  template <int vectors> void tile(int64_t first, int64_t column) const {
    Floats sums[tile_rows][vectors];
    const float *left[tile_rows], *right = b + column;
#pragma GCC unroll 6
    for (int i = 0; i < tile_rows; i++) {
      left[i] = a.data + std::min(first + i, rows - 1) * a.row;
#pragma GCC unroll 4
      for (int v = 0; v < vectors; v++) sums[i][v] = bias ? load(bias + column + lanes * v) : splat(0);
    }
    for (int64_t k = 0, at = 0; k < depth; k++, at += a.column, right += b_row) {
#pragma GCC unroll 6
      for (int i = 0; i < tile_rows; i++) {
#pragma GCC unroll 4
        for (int v = 0; v < vectors; v++) sums[i][v] = fma(splat(left[i][at]), load(right + lanes * v), sums[i][v]);
      }
    }
    const int64_t last = columns - column - lanes * (vectors - 1);
#pragma GCC unroll 6
    for (int i = 0; i < tile_rows; i++) {
      float *to = out + std::min(first + i, rows - 1) * out_row + column;
#pragma GCC unroll 4
      for (int v = 0; v < vectors; v++) v < vectors - 1 || last >= lanes ? store(to + lanes * v, sums[i][v]) : store_first(last, to + lanes * v, sums[i][v]);
    }
  }

  template <int vectors = tile_vectors> void from(int64_t first, int64_t column) const {
    for (; columns - column > lanes * (vectors - 1); column += lanes * vectors) tile<vectors>(first, column);
    if constexpr (vectors > 1) from<vectors - 1>(first, column);
  }

  void run() const {
    for (int64_t first = 0; first < rows; first += tile_rows) from(first, 0);
  }
};

void product(int64_t rows, int64_t columns, int64_t depth, Strided a, const float *b, const float *bias, float *out) {
  Product{rows, columns, depth, a, b, whole_lanes(columns), bias, out, columns}.run();
}

// transpose writes eight values of each of count rows as eight rows of eight, with zeros for the rest.
INLINE void transpose(const float *from, int64_t from_row, int64_t count, float *to, int64_t to_row) {
  __m256 x[8], y[8];
#pragma GCC unroll 8
  for (int i = 0; i < 8; i++) x[i] = i < count ? _mm256_loadu_ps(from + i * from_row) : __m256{};
#pragma GCC unroll 4
  for (int i = 0; i < 8; i += 2) y[i] = _mm256_unpacklo_ps(x[i], x[i + 1]), y[i + 1] = _mm256_unpackhi_ps(x[i], x[i + 1]);
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) {
    const int at = i / 2 * 4 + i % 2;
    x[2 * i] = _mm256_shuffle_ps(y[at], y[at + 2], 0b01000100), x[2 * i + 1] = _mm256_shuffle_ps(y[at], y[at + 2], 0b11101110);
  }
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) {
    _mm256_storeu_ps(to + i * to_row, _mm256_permute2f128_ps(x[i], x[i + 4], 0x20));
    _mm256_storeu_ps(to + (i + 4) * to_row, _mm256_permute2f128_ps(x[i], x[i + 4], 0x31));
  }
}

void pad(Strided b, int64_t depth, int64_t columns, float *padded) {
  const int64_t width = whole_lanes(columns);
  int64_t k = 0;
  for (; b.row == 1 && k + 8 <= depth; k += 8) {
    for (int64_t j = 0; j < width; j += 8) transpose(b.data + k + j * b.column, b.column, columns - j, padded + k * width + j, width);
  }
  for (; k < depth; k++) {
    float *row = padded + k * width;
    store(row + width - lanes, splat(0));
    if (b.column == 1) std::copy_n(b.data + k * b.row, columns, row);
    else for (int64_t j = 0; j < columns; j++) row[j] = b.data[k * b.row + j * b.column];
  }
}

void normalise(Norm n, const float *x, const float *residual, int64_t rows, float *out, float *means, float *scales) {
  const Floats share = splat(1.f / n.width);
  for (int64_t row = 0; row < rows; row++) {
    const int64_t start = row * n.width;
    float *const values = out + start;
    Floats sum = splat(0), squares = splat(0);
    for (int64_t k = 0; k < n.width; k += lanes) {
      const Floats value = residual ? load(x + start + k) + load(residual + start + k) : load(x + start + k);
      store(values + k, value), sum = sum + value;
    }
    const Floats mean = total(sum) * share;
    for (int64_t k = 0; k < n.width; k += lanes) {
      const Floats centred = load(values + k) - mean;
      squares = squares + centred * centred;
    }
    const Floats scale = splat(1) / root(fma(total(squares), share, splat(n.epsilon)));
    for (int64_t k = 0; k < n.width; k += lanes) store(values + k, fma((load(values + k) - mean) * scale, load(n.weight + k), load(n.bias + k)));
    if (means) means[row] = first(mean), scales[row] = first(scale);
  }
}

// power_of_two is exact to 4e-6 for x up to 0. Its floor keeps products clear of slow subnormal numbers.
INLINE Floats power_of_two(Floats x) {
  constexpr float ln2 = M_LN2, series[] = {ln2 * ln2 * ln2 * ln2 * ln2 / 120, ln2 * ln2 * ln2 * ln2 / 24, ln2 * ln2 * ln2 / 6, ln2 * ln2 / 2, ln2, 1};
  // Adding this rounds to a whole number, and leaves its biased exponent in the lowest bits.
  const Floats rounder = splat(0x1.8p23f + 127);
  x = larger(splat(-60), x);
  const Floats whole = x + rounder;
  return polynomial(x - (whole - rounder), series) * to_exponent(whole);
}

// Head works on the heads of one sequence in turn. Its square tables have a row for each key
// and a lane for each query, so that the softmax never has to combine lanes.
struct Head {
  const int64_t length, padded, width, hidden;
  const float scale;
  // spare is the caller's table.
  const Scratch<float> memory;
  float *const columns, *const probabilities, *const spare;

  Head(const Attention &a, int64_t length)
      : length(length), padded(whole_lanes(length)), width(a.width), hidden(a.heads * a.width), scale(1 / std::sqrt(float(a.width))),
        memory((width + 2 * length) * padded), columns(memory.data), probabilities(columns + width * padded), spare(probabilities + length * padded) {}

  // dots writes the dot product of each row of a with each row of b.
  void dots(const float *a, const float *b, float *out) const {
    pad({b, 1, hidden}, width, length, columns);
    Product{length, padded, width, {a, hidden, 1}, columns, padded, nullptr, out, padded}.run();
  }

  // mix writes weighted sums of rows: one for each query, or one for each key.
  void mix(const float *weights, bool by_query, const float *rows, float *out) const {
    Product{length, width, length, {weights, by_query ? 1 : padded, by_query ? padded : 1}, rows, hidden, nullptr, out, hidden}.run();
  }

  void attend(const float *queries, const float *keys) const {
    dots(keys, queries, probabilities);
    const int64_t stride = padded;
    const Floats to_base_two = splat(scale * float(M_LOG2E));
    for (float *start = probabilities, *end = start + length * padded; start < probabilities + padded; start += lanes) {
      Floats top = load(start), sum = splat(0);
      for (float *at = start; at < end; at += stride) top = larger(top, load(at));
      for (float *at = start; at < end; at += stride) {
        const Floats weight = power_of_two((load(at) - top) * to_base_two);
        store(at, weight), sum = sum + weight;
      }
      const Floats share = splat(1) / sum;
      for (float *at = start; at < end; at += stride) store(at, load(at) * share);
    }
  }

  // to_scores turns the gradient of the probabilities into that of the dot products.
  void to_scores(float *gradient) const {
    for (int64_t start = 0; start < padded; start += lanes) {
      Floats mean = splat(0);
      for (int64_t at = start; at < length * padded; at += padded) mean = fma(load(probabilities + at), load(gradient + at), mean);
      for (int64_t at = start; at < length * padded; at += padded) store(gradient + at, load(probabilities + at) * (load(gradient + at) - mean) * splat(scale));
    }
  }
};

std::vector<int64_t> first_rows(const Attention &a) {
  std::vector<int64_t> rows(a.sequences);
  std::exclusive_scan(a.lengths, a.lengths + a.sequences, rows.begin(), int64_t(0));
  return rows;
}

void attend(const Attention &a, float *context, float *totals) {
  const auto rows = first_rows(a);
#pragma omp parallel for num_threads(a.threads) if (a.threads > 1) schedule(dynamic)
  for (int64_t s = 0; s < a.sequences; s++) {
    const Head head(a, a.lengths[s]);
    const int64_t size = head.length * head.padded;
    float *const sum = head.spare, *const probabilities = head.probabilities;
    std::fill_n(sum, size, 0.f);
    for (int64_t at = rows[s] * head.hidden, end = at + head.hidden; at < end; at += a.width) {
      head.attend(a.queries + at, a.keys + at);
      head.mix(probabilities, true, a.values + at, context + at);
      for (int64_t i = 0; i < size; i += lanes) store(sum + i, load(sum + i) + load(probabilities + i));
    }
    for (int64_t query = 0; query < head.length; query++) {
      float *const row = totals + (s * a.longest + query) * a.longest;
      for (int64_t key = 0; key < head.length; key++) row[key] = sum[key * head.padded + query];
    }
  }
}

void attend_backward(const Attention &a, const float *gradient, float *to_queries, float *to_keys, float *to_values) {
  const auto rows = first_rows(a);
#pragma omp parallel for num_threads(a.threads) if (a.threads > 1) schedule(dynamic)
  for (int64_t s = 0; s < a.sequences; s++) {
    const Head head(a, a.lengths[s]);
    float *const slopes = head.spare;
    for (int64_t at = rows[s] * head.hidden, end = at + head.hidden; at < end; at += a.width) {
      head.attend(a.queries + at, a.keys + at);
      head.mix(head.probabilities, false, gradient + at, to_values + at);
      head.dots(a.values + at, gradient + at, slopes);
      head.to_scores(slopes);
      head.mix(slopes, true, a.keys + at, to_queries + at);
      head.mix(slopes, false, a.queries + at, to_keys + at);
    }
  }
}

} // namespace

extern const Float32 float32{product, pad, normalise, attend, attend_backward};

} // namespace kernels::PATH
#endif
