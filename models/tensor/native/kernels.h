// The CPU kernels of the int8 precision. They know nothing of libtorch, and
// may be called only if kernels::available().
#pragma once
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>

namespace kernels {

bool available();

// allow_avx512 lets a test run the AVX2 path on a CPU that has both.
void allow_avx512(bool allowed);

// lanes is how many floats a kernel takes at a time.
constexpr int64_t lanes = 16;

constexpr int64_t groups_of(int64_t count, int64_t size) { return (count + size - 1) / size; }
constexpr int64_t whole_lanes(int64_t count) { return groups_of(count, lanes) * lanes; }

// Scratch is memory that starts at a cache line, and is not cleared.
template <class T> struct Scratch {
  T *const data;
  explicit Scratch(int64_t count) : data(static_cast<T *>(operator new(count * sizeof(T), std::align_val_t(64)))) {}
  Scratch(const Scratch &) = delete;
  ~Scratch() { operator delete(data, std::align_val_t(64)); }
};

// Matrix is count vectors of depth values each. They are the rows of data, or
// its columns if transposed. The rows' length must be whole lanes.
struct Matrix {
  const float *data;
  int64_t count, depth;
  bool transposed;
};

// Linear is the right side of a product in int8: a packed Matrix of so many columns, and a bias unless that is null.
struct Linear {
  const void *packed;
  int64_t columns;
  const float *bias;
  bool gelu;
};

// Strided is a matrix whose element (i, k) lies at data[i*row + k*column].
struct Strided {
  const float *data;
  int64_t row, column;
};

// Norm is a layer norm whose width is whole lanes.
struct Norm {
  const float *weight, *bias;
  int64_t width;
  float epsilon;
};

// Attention is multi-head self-attention within sequences whose rows lie one after the other.
struct Attention {
  const float *queries, *keys, *values;
  const int64_t *lengths;
  // The width of a head must be whole lanes.
  int64_t sequences, longest, heads, width;
  int threads;
};

// Int8 and Float32 each exist for AVX2 and for AVX-512, with equal results.
struct Int8 {
  // pack prepares a right side, whose count must be whole lanes.
  size_t (*packed_size)(Matrix right);
  void (*pack)(Matrix right, void *packed, int threads);
  // multiply writes left's product with each right side to its out[left.count][columns]. They must have been packed alike.
  void (*multiply)(Matrix left, std::span<const Linear> right, float *const *out, int threads);
  // The count must be whole lanes.
  void (*gelu)(const float *x, float *out, int64_t count);
  void (*gelu_backward)(const float *x, const float *gradient, float *out, int64_t count);
};

struct Float32 {
  // product writes a·b, plus bias unless that is null, to out[rows][columns]. The rows of b, and the
  // bias, are padded to whole lanes. Each sum runs in order, so that zeros at its end leave it as it is.
  void (*product)(int64_t rows, int64_t columns, int64_t depth, Strided a, const float *b, const float *bias, float *out);
  // pad writes the form of b that product takes.
  void (*pad)(Strided b, int64_t depth, int64_t columns, float *padded);
  // normalise writes the layer norm of x, plus residual unless that is null. out may be either.
  // means and scales, unless null, get what the gradient needs of each row.
  void (*normalise)(Norm norm, const float *x, const float *residual, int64_t rows, float *out, float *means, float *scales);
  // attend also writes the sum of the heads' probabilities to totals[sequences][longest][longest].
  void (*attend)(const Attention &, float *context, float *totals);
  void (*attend_backward)(const Attention &, const float *gradient, float *to_queries, float *to_keys, float *to_values);
};

const Int8 &int8();
const Float32 &float32();

// Layer is one layer of BERT.
struct Layer {
  Linear query, key, value, output, expand, contract;
  Norm attention_norm, output_norm;

  // forward gives what the kernels give one by one, but rounds x once for its three products, and takes a few
  // sequences through the whole layer while they are in the cache. It does not read the attention's inputs.
  void forward(const float *x, const Attention &attention, float *out, float *totals) const;
};

} // namespace kernels
