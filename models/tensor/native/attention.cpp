// Attention without padding. A head of a sentence fits the L1 cache, where
// libtorch would call BLAS twice for it and copy it four times. Its own fused
// kernel hides the probabilities that CiSL reads.
#include "kernels.h"

#ifdef __x86_64__
#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#pragma GCC target("avx2,fma")
#include <immintrin.h>

namespace kernels {
namespace {

// Strided is a matrix whose element (i, k) lies at data[i*row + k*column].
struct Strided {
  const float *data;
  int64_t row, column;
};

template <int vectors> void product_strip(int64_t rows, int64_t depth, Strided a, const float *b, int64_t b_row, float *out, int64_t out_row) {
  for (int64_t first = 0; first < rows; first += 4) {
    __m256 sums[4][vectors] = {};
    int64_t row[4];
    for (int i = 0; i < 4; i++) row[i] = std::min(first + i, rows - 1);
    for (int64_t k = 0; k < depth; k++) {
#pragma GCC unroll 4
      for (int i = 0; i < 4; i++) {
#pragma GCC unroll 3
        for (int v = 0; v < vectors; v++) sums[i][v] += a.data[row[i] * a.row + k * a.column] * _mm256_loadu_ps(b + k * b_row + 8 * v);
      }
    }
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
#pragma GCC unroll 3
      for (int v = 0; v < vectors; v++) _mm256_storeu_ps(out + row[i] * out_row + 8 * v, sums[i][v]);
    }
  }
}

// product writes a·b to out. columns is a multiple of 8.
void product(int64_t rows, int64_t columns, int64_t depth, Strided a, const float *b, int64_t b_row, float *out, int64_t out_row) {
  for (int64_t at = 0, width; at < columns; at += width) {
    const int64_t left = columns - at;
    width = left == 32 ? 16 : std::min<int64_t>(left, 24);
    (width == 24 ? product_strip<3> : width == 16 ? product_strip<2> : product_strip<1>)(rows, depth, a, b + at, b_row, out + at, out_row);
  }
}

// power_of_two is exact to 4e-6 for x up to 0. Its floor keeps products clear of slow subnormal numbers.
__m256 power_of_two(__m256 x) {
  x = _mm256_max_ps(_mm256_set1_ps(-60), x);
  const __m256 whole = _mm256_round_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC), rest = (x - whole) * float(M_LN2);
  const __m256 series = 1.f + rest * (1.f + rest * (1 / 2.f + rest * (1 / 6.f + rest * (1 / 24.f + rest * (1 / 120.f)))));
  return series * _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_cvtps_epi32(whole + 127.f), 23));
}

// across combines all lanes, and leaves the result in each.
template <class Combine> __m256 across(__m256 x, Combine combine) {
  x = combine(x, _mm256_permute2f128_ps(x, x, 1));
  x = combine(x, _mm256_permute_ps(x, 0b01001110));
  return combine(x, _mm256_permute_ps(x, 0b10110001));
}
__m256 plus(__m256 a, __m256 b) { return a + b; }
__m256 larger(__m256 a, __m256 b) { return _mm256_max_ps(a, b); }

// Head works on the heads of one sequence in turn. Its square tables have rows of padded values.
struct Head {
  const int64_t length, padded, width, hidden;
  const float scale;
  std::vector<float> columns, probabilities;

  Head(const Attention &a, int64_t length)
      : length(length), padded((length + 7) / 8 * 8), width(a.width), hidden(a.heads * a.width), scale(1 / std::sqrt(float(a.width))),
        columns(width * padded), probabilities(length * padded) {}

  // dots writes the dot product of each row of a with each row of b.
  void dots(const float *a, const float *b, float *out) {
    for (int64_t i = 0; i < length; i++) {
      for (int64_t k = 0; k < width; k++) columns[k * padded + i] = b[i * hidden + k];
    }
    product(length, padded, width, {a, hidden, 1}, columns.data(), padded, out, padded);
  }

  // mix writes weighted sums of rows.
  void mix(const std::vector<float> &weights, bool transposed, const float *rows, float *out) const {
    product(length, width, length, {weights.data(), transposed ? 1 : padded, transposed ? padded : 1}, rows, hidden, out, hidden);
  }

  void attend(const float *queries, const float *keys) {
    dots(queries, keys, probabilities.data());
    const __m256 real = _mm256_cmp_ps(_mm256_setr_ps(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_ps(length - (padded - 8)), _CMP_LT_OQ);
    for (float *row = probabilities.data(), *end = row + length * padded; row < end; row += padded) {
      __m256 top = _mm256_blendv_ps(_mm256_set1_ps(-INFINITY), _mm256_loadu_ps(row + padded - 8), real), total{};
      _mm256_storeu_ps(row + padded - 8, top);
      for (int64_t j = 0; j < padded - 8; j += 8) top = larger(top, _mm256_loadu_ps(row + j));
      top = across(top, larger);
      for (int64_t j = 0; j < padded; j += 8) {
        const __m256 weight = power_of_two((_mm256_loadu_ps(row + j) - top) * (scale * float(M_LOG2E)));
        _mm256_storeu_ps(row + j, weight), total += weight;
      }
      total = 1.f / across(total, plus);
      for (int64_t j = 0; j < padded; j += 8) _mm256_storeu_ps(row + j, _mm256_loadu_ps(row + j) * total);
    }
  }

  // to_scores turns the gradient of the probabilities into that of the dot products.
  void to_scores(std::vector<float> &gradient) const {
    for (int64_t start = 0; start < length * padded; start += padded) {
      auto at = [&](const std::vector<float> &table, int64_t j) { return _mm256_loadu_ps(&table[start + j]); };
      __m256 mean{};
      for (int64_t j = 0; j < padded; j += 8) mean += at(probabilities, j) * at(gradient, j);
      mean = across(mean, plus);
      for (int64_t j = 0; j < padded; j += 8) _mm256_storeu_ps(&gradient[start + j], at(probabilities, j) * (at(gradient, j) - mean) * scale);
    }
  }
};

std::vector<int64_t> first_rows(const Attention &a) {
  std::vector<int64_t> rows(a.sequences);
  std::exclusive_scan(a.lengths, a.lengths + a.sequences, rows.begin(), int64_t(0));
  return rows;
}

} // namespace

void Attention::forward(float *context, float *totals) const {
  const auto rows = first_rows(*this);
#pragma omp parallel for num_threads(threads) if (threads > 1) schedule(dynamic)
  for (int64_t s = 0; s < sequences; s++) {
    Head head(*this, lengths[s]);
    std::vector<float> sum(head.probabilities.size());
    for (int64_t at = rows[s] * head.hidden, end = at + head.hidden; at < end; at += width) {
      head.attend(queries + at, keys + at);
      head.mix(head.probabilities, false, values + at, context + at);
      for (size_t i = 0; i < sum.size(); i += 8) _mm256_storeu_ps(&sum[i], _mm256_loadu_ps(&sum[i]) + _mm256_loadu_ps(&head.probabilities[i]));
    }
    for (int64_t i = 0; i < head.length; i++) std::copy_n(&sum[i * head.padded], head.length, totals + (s * longest + i) * longest);
  }
}

void Attention::backward(const float *gradient, float *to_queries, float *to_keys, float *to_values) const {
  const auto rows = first_rows(*this);
#pragma omp parallel for num_threads(threads) if (threads > 1) schedule(dynamic)
  for (int64_t s = 0; s < sequences; s++) {
    Head head(*this, lengths[s]);
    std::vector<float> slopes(head.probabilities.size());
    for (int64_t at = rows[s] * head.hidden, end = at + head.hidden; at < end; at += width) {
      head.attend(queries + at, keys + at);
      head.mix(head.probabilities, true, gradient + at, to_values + at);
      head.dots(gradient + at, values + at, slopes.data());
      head.to_scores(slopes);
      head.mix(slopes, false, keys + at, to_queries + at);
      head.mix(slopes, true, queries + at, to_keys + at);
    }
  }
}

} // namespace kernels
#endif
