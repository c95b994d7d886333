// The CPU kernels of the int8 precision. They know nothing of libtorch, and
// may be called only if kernels::available().
#pragma once
#include <cstddef>
#include <cstdint>

namespace kernels {

inline bool available() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
  return false;
#endif
}

// Matrix is count vectors of depth values each. They are the rows of data, or
// its columns if transposed. The rows' length must be a multiple of 16.
struct Matrix {
  const float *data;
  int64_t count, depth;
  bool transposed;
};

// pack prepares the right side of multiply. Its count must be a multiple of 16.
size_t packed_size(Matrix right);
void pack(Matrix right, void *packed, int threads);

// multiply writes the dot product of each left and each of the columns packed
// vectors, plus bias unless that is null, to out[left.count][columns].
void multiply(Matrix left, const void *packed, int64_t columns, const float *bias, bool gelu, float *out, int threads);

// allow_vnni lets a test run the AVX2 path on a CPU that has both.
void allow_vnni(bool allowed);

// The count must be a multiple of 8.
void gelu(const float *x, float *out, int64_t count);
void gelu_backward(const float *x, const float *gradient, float *out, int64_t count);

// Attention is multi-head self-attention within sequences whose rows lie one after the other.
struct Attention {
  const float *queries, *keys, *values;
  const int64_t *lengths;
  // The width of a head must be a multiple of 8.
  int64_t sequences, longest, heads, width;
  int threads;

  // forward also writes the sum of the heads' probabilities to totals[sequences][longest][longest].
  void forward(float *context, float *totals) const;
  void backward(const float *gradient, float *to_queries, float *to_keys, float *to_values) const;
};

} // namespace kernels
