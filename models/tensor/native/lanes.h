// Floats is 16 values: one register of AVX-512, or two of AVX2. A kernel that is written
// with it is compiled for each, and does the same arithmetic in the same order on both.
//
// Include this last. What is declared after it may use the path's instructions,
// and the linker must not be offered such a copy of a library's template.
#pragma once

#ifdef AVX512
#pragma GCC target("avx2,fma,avx512f,avx512bw,avx512dq,avx512vl,avx512vnni")
#define PATH avx512
#else
#pragma GCC target("avx2,fma")
#define PATH avx2
#endif
#include <immintrin.h>

#define INLINE inline __attribute__((always_inline))

namespace kernels::PATH {
namespace {

INLINE __m128i interleaving() { return _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15); }

#ifdef AVX512

struct Floats { __m512 all; };
constexpr int floats_in_registers = 32;

INLINE Floats splat(float x) { return {_mm512_set1_ps(x)}; }
INLINE Floats load(const float *from) { return {_mm512_loadu_ps(from)}; }
INLINE Floats load(const int32_t *from) { return {_mm512_cvtepi32_ps(_mm512_loadu_si512(from))}; }
INLINE void store(float *to, Floats x) { _mm512_storeu_ps(to, x.all); }
INLINE void store_first(int count, float *to, Floats x) { _mm512_mask_storeu_ps(to, (1 << count) - 1, x.all); }
INLINE float first(Floats x) { return x.all[0]; }
#define LANEWISE(name, instruction) INLINE Floats name(Floats a, Floats b) { return {_mm512_##instruction##_ps(a.all, b.all)}; }
INLINE Floats fma(Floats a, Floats b, Floats c) { return {_mm512_fmadd_ps(a.all, b.all, c.all)}; }
INLINE Floats root(Floats x) { return {_mm512_sqrt_ps(x.all)}; }
// to_exponent moves the lowest bits of each value into its exponent.
INLINE Floats to_exponent(Floats x) { return {__m512(_mm512_slli_epi32(__m512i(x.all), 23))}; }

// swapped exchanges the lanes whose numbers differ in one bit.
template <int bit> INLINE Floats swapped(Floats x) {
  if constexpr (bit <= 2) return {_mm512_permute_ps(x.all, bit == 1 ? 0b10110001 : 0b01001110)};
  else return {_mm512_shuffle_f32x4(x.all, x.all, bit == 4 ? 0b10110001 : 0b01001110)};
}

// store_bytes rounds 64 values to signed bytes, and flips the given bits of each. They go in order, or lane by lane.
template <bool by_lane = false> INLINE void store_bytes(uint8_t *to, const Floats (&x)[4], int8_t flip) {
  const __m512i bytes = _mm512_packs_epi16(_mm512_packs_epi32(_mm512_cvtps_epi32(x[0].all), _mm512_cvtps_epi32(x[1].all)),
                                           _mm512_packs_epi32(_mm512_cvtps_epi32(x[2].all), _mm512_cvtps_epi32(x[3].all)));
  const __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
  _mm512_storeu_si512(to, (by_lane ? _mm512_shuffle_epi8(bytes, _mm512_broadcast_i32x4(interleaving())) : _mm512_permutexvar_epi32(order, bytes)) ^ _mm512_set1_epi8(flip));
}

#else

struct Floats { __m256 low, high; };
constexpr int floats_in_registers = 8;

INLINE Floats splat(float x) { return {_mm256_set1_ps(x), _mm256_set1_ps(x)}; }
INLINE Floats load(const float *from) { return {_mm256_loadu_ps(from), _mm256_loadu_ps(from + 8)}; }
INLINE Floats load(const int32_t *from) {
  const __m256i *halves = reinterpret_cast<const __m256i *>(from);
  return {_mm256_cvtepi32_ps(_mm256_loadu_si256(halves)), _mm256_cvtepi32_ps(_mm256_loadu_si256(halves + 1))};
}
INLINE void store(float *to, Floats x) { _mm256_storeu_ps(to, x.low), _mm256_storeu_ps(to + 8, x.high); }
INLINE void store_first(int count, float *to, Floats x) {
  float all[lanes];
  store(all, x);
  __builtin_memcpy(to, all, count * sizeof(float));
}
INLINE float first(Floats x) { return x.low[0]; }
#define LANEWISE(name, instruction) \
  INLINE Floats name(Floats a, Floats b) { return {_mm256_##instruction##_ps(a.low, b.low), _mm256_##instruction##_ps(a.high, b.high)}; }
INLINE Floats fma(Floats a, Floats b, Floats c) { return {_mm256_fmadd_ps(a.low, b.low, c.low), _mm256_fmadd_ps(a.high, b.high, c.high)}; }
INLINE Floats root(Floats x) { return {_mm256_sqrt_ps(x.low), _mm256_sqrt_ps(x.high)}; }
INLINE Floats to_exponent(Floats x) { return {__m256(_mm256_slli_epi32(__m256i(x.low), 23)), __m256(_mm256_slli_epi32(__m256i(x.high), 23))}; }

template <int bit> INLINE Floats swapped(Floats x) {
  constexpr int order = bit == 1 ? 0b10110001 : 0b01001110;
  if constexpr (bit <= 2) return {_mm256_permute_ps(x.low, order), _mm256_permute_ps(x.high, order)};
  else if constexpr (bit == 4) return {_mm256_permute2f128_ps(x.low, x.low, 1), _mm256_permute2f128_ps(x.high, x.high, 1)};
  else return {x.high, x.low};
}

template <bool by_lane> INLINE void store_half(uint8_t *to, __m256 a, __m256 b, __m256 c, __m256 d, int8_t flip) {
  __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(_mm256_cvtps_epi32(a), _mm256_cvtps_epi32(b)), _mm256_packs_epi32(_mm256_cvtps_epi32(c), _mm256_cvtps_epi32(d)));
  bytes = by_lane ? _mm256_shuffle_epi8(bytes, _mm256_broadcastsi128_si256(interleaving())) : _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
  _mm256_storeu_si256(reinterpret_cast<__m256i *>(to), bytes ^ _mm256_set1_epi8(flip));
}

template <bool by_lane = false> INLINE void store_bytes(uint8_t *to, const Floats (&x)[4], int8_t flip) {
  if (by_lane) store_half<true>(to, x[0].low, x[1].low, x[2].low, x[3].low, flip), store_half<true>(to + 32, x[0].high, x[1].high, x[2].high, x[3].high, flip);
  else store_half<false>(to, x[0].low, x[0].high, x[1].low, x[1].high, flip), store_half<false>(to + 32, x[2].low, x[2].high, x[3].low, x[3].high, flip);
}

#endif

LANEWISE(operator+, add)
LANEWISE(operator-, sub)
LANEWISE(operator*, mul)
LANEWISE(operator/, div)
// These two give b if either is not a number.
LANEWISE(larger, max)
LANEWISE(smaller, min)
LANEWISE(and_not, andnot)

INLINE Floats magnitude(Floats x) { return and_not(splat(-0.f), x); }

// total and largest leave their result in every lane.
INLINE Floats total(Floats x) { return x = x + swapped<8>(x), x = x + swapped<4>(x), x = x + swapped<2>(x), x + swapped<1>(x); }
INLINE Floats largest(Floats x) {
  return x = larger(x, swapped<8>(x)), x = larger(x, swapped<4>(x)), x = larger(x, swapped<2>(x)), larger(x, swapped<1>(x));
}

// polynomial takes the highest coefficient first.
template <size_t n> INLINE Floats polynomial(Floats x, const float (&p)[n]) {
  Floats sum = splat(p[0]);
#pragma GCC unroll 8
  for (size_t i = 1; i < n; i++) sum = fma(sum, x, splat(p[i]));
  return sum;
}

} // namespace
} // namespace kernels::PATH
