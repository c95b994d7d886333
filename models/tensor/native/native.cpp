// Built by deploy/toolchain/setup.sh, not by cgo, into one shared library with
// gotch's C++ side. The Go binary then runs on any libtorch that this is built for.
#include "session.h"

#include "kernels.h"
#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>
#include <algorithm>
#include <atomic>
#include <c10/core/impl/VirtualGuardImpl.h>
#include <malloc.h>
#include <map>
#include <optional>
#include <utility>

thread_local Session session;

namespace {

std::atomic<int> wanted_threads{1};

// By default glibc returns each large block to the kernel, and every batch
// then pays for the same page faults again.
const int allocator_tuned = mallopt(M_MMAP_THRESHOLD, 32 << 20) + mallopt(M_TRIM_THRESHOLD, 128 << 20) +
                            mallopt(M_ARENA_MAX, 1);

// Each thread keeps one stream on a GPU, so that one worker's copies and decoding overlap another's arithmetic.
// Go runs GPU sessions on a few threads of their own (threads.go). The virtual interface needs no CUDA headers.
thread_local std::map<int, c10::Stream> own_streams;
thread_local std::optional<c10::Stream> stream;

void take_stream(int index) {
  at::globalContext().lazyInitDevice(at::kCUDA);
  const c10::impl::VirtualGuardImpl cuda(at::kCUDA);
  const at::Device device(at::kCUDA, index);
  cuda.setDevice(device);
  if (!own_streams.contains(index)) own_streams.emplace(index, cuda.getStreamFromGlobalPool(device));
  stream = own_streams.at(index);
  cuda.exchangeStream(*stream);
}

uint64_t splitmix() {
  uint64_t z = session.random += 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

} // namespace

void fm_set_threads(int threads) { GUARDED(at::set_num_threads(threads); wanted_threads = threads;) }

int fm_has_int8() { return kernels::available(); }

void fm_allow_avx512(int allowed) { kernels::allow_avx512(allowed); }

void fm_trim() { malloc_trim(0); }

void fm_enter(int device, int precision, int training, uint64_t seed) {
  if (session.threads != wanted_threads) { // OpenMP keeps the count per thread
    session.threads = wanted_threads;
    at::init_num_threads();
  }
  session.open = true, session.training = training, session.device = device, session.random = seed;
  session.precision = Precision(precision), session.drops = training;
  c10::GradMode::set_enabled(training);
  if (device >= 0) {
    GUARDED(take_stream(device); if (training) at::manual_seed(seed);)
  }
}

void finish_stream() {
  if (stream) stream->synchronize();
}

void fm_leave() {
  // What this session wrote may next be read, or freed, from another stream.
  GUARDED(finish_stream();)
  fm_release(0, nullptr, 0);
  stream.reset();
  session.open = false;
}

char *fm_error() { return std::exchange(torch_last_err, nullptr); }

char *fm_track(void *t) {
  char *error = fm_error();
  if (!session.open) {
    delete static_cast<at::Tensor *>(t);
    return error ? error : strdup("a tensor was used outside tensor.Infer and tensor.Train");
  }
  if (t) session.tensors.push_back(&of(t));
  return error;
}

int64_t fm_mark() { return session.open ? int64_t(session.tensors.size()) : -1; }

void fm_release(int64_t mark, void **keep, int count) {
  auto &tensors = session.tensors;
  size_t kept = mark;
  for (size_t i = mark; i < tensors.size(); i++) {
    if (std::find(keep, keep + count, tensors[i]) != keep + count) tensors[kept++] = tensors[i];
    else delete tensors[i];
  }
  tensors.resize(kept);
}

void *fm_persist(void *t, int requires_grad) {
  GUARDED(void *kept = handle(of(t).detach().set_requires_grad(requires_grad)); reset_prepared(kept); return kept;)
  return nullptr;
}

void fm_free(void *t) {
  drop_prepared(t);
  delete &of(t);
}

int fm_device() { return session.device; }

int fm_precision() { return session.precision; }

void *fm_from_data(const void *data, const int64_t *shape, int rank, int dtype) {
  // From pinned memory, the copy to a GPU does not hold up this thread.
  GUARDED(auto t = at::empty(at::IntArrayRef(shape, rank), at::dtype(at::ScalarType(dtype)).pinned_memory(session.device >= 0));
          if (t.nbytes()) std::memcpy(t.data_ptr(), data, t.nbytes());
          return handle(session.device < 0 ? t : t.to(at::Device(at::kCUDA, session.device), t.scalar_type(), /*non_blocking=*/true));)
  return nullptr;
}

void fm_use_dropout(int on) { session.drops = on && session.training; }

// libtorch's CPU generator is slow and shared by all threads; this one is the session's own.
void *fm_dropout(void *t, double rate) {
  GUARDED(
      if (!session.drops || session.device >= 0 || rate == 0) return handle(at::dropout(of(t), rate, session.drops));
      auto mask = at::empty(of(t).sizes(), at::kFloat); float *out = mask.data_ptr<float>();
      const float scale = 1 / (1 - rate); const uint16_t cut = rate * 65536; uint64_t bits = 0;
      for (int64_t i = 0, n = mask.numel(); i < n; i++, bits >>= 16) {
        if (i % 4 == 0) bits = splitmix();
        out[i] = scale * (uint16_t(bits) >= cut);
      }
      return handle(of(t) * mask);)
  return nullptr;
}

// libtorch calls BLAS for each row, which takes longer than the sum.
static at::Tensor plain_bag_mean(const at::Tensor &table, const at::Tensor &rows, const at::Tensor &offsets) {
  const int64_t height = table.size(0), width = table.size(1), count = rows.numel(), bags = offsets.numel();
  const int64_t *const row = rows.data_ptr<int64_t>(), *const start = offsets.data_ptr<int64_t>();
  auto means = at::empty({bags, width}, at::kFloat);
  const float *const values = table.data_ptr<float>();
  float *mean = means.data_ptr<float>();
  for (int64_t bag = 0; bag < bags; bag++, mean += width) {
    const int64_t first = start[bag], end = bag + 1 < bags ? start[bag + 1] : count;
    std::fill_n(mean, width, 0.f);
    for (int64_t i = first; i < end; i++) {
      TORCH_CHECK(row[i] >= 0 && row[i] < height, "row ", row[i], " is not among the ", height, " of the table");
      const float *const from = values + row[i] * width, share = 1.f / (end - first);
#pragma omp simd
      for (int64_t k = 0; k < width; k++) mean[k] += share * from[k];
    }
  }
  return means;
}

void *fm_bag_mean(void *table, void *rows, void *offsets) {
  GUARDED(if (session.precision == int8_precision && !session.training && of(table).dim() == 2) {
            return handle(plain_bag_mean(of(table).contiguous(), of(rows), of(offsets)));
          }
          return handle(std::get<0>(at::embedding_bag(of(table), of(rows), of(offsets), false, /*mode=*/1)));)
  return nullptr;
}

double fm_grad_norm(void **params, int count) {
  GUARDED(
      at::NoGradGuard no_grad; std::vector<at::Tensor> squares;
      for (int i = 0; i < count; i++) {
        if (!of(params[i]).grad().defined()) continue;
        auto flat = of(params[i]).grad().reshape(-1);
        squares.push_back(flat.dot(flat));
      }
      return squares.empty() ? 0 : at::stack(squares).sum().sqrt().item<double>();)
  return 0;
}

// A parameter that the batch did not reach is left alone. A rate of zero only drops the gradient.
void fm_adamw(void *param, void *mean, void *variance, int64_t step, double rate, double decay,
              double grad_divisor) {
  GUARDED(
      at::NoGradGuard no_grad; auto &p = of(param);
      if (p.grad().defined() && rate > 0) {
        at::_fused_adamw_({p}, {p.grad().contiguous()}, {of(mean)}, {of(variance)}, {},
                          {at::scalar_tensor(double(step), p.options())}, rate, 0.9, 0.99, decay, 1e-8, false, false,
                          at::scalar_tensor(grad_divisor, p.options()));
        reset_prepared(param);
      }
      p.mutable_grad().reset();)
}

void fm_move_toward(void *param, void *target, double share) {
  GUARDED(at::NoGradGuard no_grad; of(param).lerp_(of(target), share); reset_prepared(param);)
}
