// Chooses the kernels for this CPU, and joins them into a layer.
#include "kernels.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <vector>

namespace kernels {

#ifdef __x86_64__
namespace avx2 {
extern const Int8 int8;
extern const Float32 float32;
} // namespace avx2
namespace avx512 {
extern const Int8 int8;
extern const Float32 float32;
} // namespace avx512

namespace {

// The variable is libtorch's, so one setting holds its kernels and ours to AVX2.
bool has_avx512() {
  const char *most = std::getenv("ATEN_CPU_CAPABILITY");
  __builtin_cpu_init();
  return (!most || std::strcmp(most, "avx512") == 0) && __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
}

std::atomic<bool> wide{has_avx512()};

} // namespace

bool available() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }
void allow_avx512(bool allowed) { wide = allowed && has_avx512(); }
const Int8 &int8() { return wide ? avx512::int8 : avx2::int8; }
const Float32 &float32() { return wide ? avx512::float32 : avx2::float32; }
#else
bool available() { return false; }
void allow_avx512(bool) {}
const Int8 &int8() { std::abort(); }
const Float32 &float32() { std::abort(); }
#endif

void Layer::forward(const float *x, const Attention &all, float *out, float *totals) const {
  constexpr int64_t group_rows = 72;
  struct Group { int64_t sequence, sequences, row, rows; };
  std::vector<Group> groups{{}};
  for (int64_t s = 0; s < all.sequences; s++) {
    if (groups.back().rows >= group_rows) groups.push_back({s, 0, groups.back().row + groups.back().rows, 0});
    groups.back().sequences++, groups.back().rows += all.lengths[s];
  }
  const int64_t hidden = output.columns, inner = expand.columns, most = group_rows + all.longest;
  const Linear projections[] = {query, key, value};
#pragma omp parallel num_threads(all.threads) if (all.threads > 1)
  {
    const Scratch<float> memory(most * (hidden + std::max(inner, 2 * hidden)));
#pragma omp for schedule(dynamic)
    for (const Group &g : groups) {
      const float *const in = x + g.row * hidden;
      float *const result = out + g.row * hidden, *const attended = memory.data, *const expanded = attended + g.rows * hidden;
      float *const parts[] = {attended, expanded, expanded + g.rows * hidden};
      int8().multiply({in, g.rows, hidden, false}, {projections, 3}, parts, 1);
      float32().attend({parts[0], parts[1], parts[2], all.lengths + g.sequence, g.sequences, all.longest, all.heads, all.width, 1}, result,
                       totals + g.sequence * all.longest * all.longest);
      int8().multiply({result, g.rows, hidden, false}, {&output, 1}, &attended, 1);
      float32().normalise(attention_norm, attended, in, g.rows, attended, nullptr, nullptr);
      int8().multiply({attended, g.rows, hidden, false}, {&expand, 1}, &expanded, 1);
      int8().multiply({expanded, g.rows, inner, false}, {&contract, 1}, &result, 1);
      float32().normalise(output_norm, result, attended, g.rows, result, nullptr, nullptr);
    }
  }
}

} // namespace kernels
