// Built by deploy/toolchain/setup.sh, not by cgo, into one shared library with
// gotch's C++ side. The Go binary then runs on any libtorch that this is built for.
#include "native.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>
#include <algorithm>
#include <atomic>
#include <cstring>
#include <malloc.h>
#include <vector>

extern thread_local char *torch_last_err;

#define GUARDED(...)                                                           \
  try {                                                                        \
    __VA_ARGS__                                                                \
  } catch (const c10::Error &e) {                                              \
    torch_last_err = strdup(e.what_without_backtrace());                       \
  } catch (const std::exception &e) {                                          \
    torch_last_err = strdup(e.what());                                         \
  }

namespace {

struct Session {
  bool open = false, training = false;
  int device = -1, threads = 0;
  uint64_t random = 0;
  std::vector<at::Tensor *> tensors;
};
thread_local Session session;
std::atomic<int> wanted_threads{1};

// By default glibc returns each large block to the kernel, and every batch
// then pays for the same page faults again.
const int allocator_tuned = mallopt(M_MMAP_THRESHOLD, 32 << 20) + mallopt(M_TRIM_THRESHOLD, 128 << 20) +
                            mallopt(M_ARENA_MAX, 1);

at::Tensor &of(void *handle) { return *static_cast<at::Tensor *>(handle); }
void *handle(at::Tensor t) { return new at::Tensor(std::move(t)); }

uint64_t splitmix() {
  uint64_t z = session.random += 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

} // namespace

void fm_set_threads(int threads) { GUARDED(at::set_num_threads(threads); wanted_threads = threads;) }

void fm_enter(int device, int training, uint64_t seed) {
  if (session.threads != wanted_threads) { // OpenMP keeps the count per thread
    session.threads = wanted_threads;
    at::init_num_threads();
  }
  session.open = true, session.training = training, session.device = device, session.random = seed;
  c10::GradMode::set_enabled(training);
  if (training && device >= 0) {
    GUARDED(at::manual_seed(seed);)
  }
}

void fm_leave() {
  fm_release(0, nullptr, 0);
  session.open = false;
}

char *fm_track(void *t) {
  char *error = torch_last_err;
  torch_last_err = nullptr;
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
  GUARDED(return handle(of(t).detach().set_requires_grad(requires_grad));)
  return nullptr;
}

void *fm_from_data(const void *data, const int64_t *shape, int rank, int dtype) {
  GUARDED(auto t = at::empty(at::IntArrayRef(shape, rank), at::ScalarType(dtype));
          if (t.nbytes()) std::memcpy(t.data_ptr(), data, t.nbytes());
          return handle(session.device < 0 ? t : t.to(at::Device(at::kCUDA, session.device)));)
  return nullptr;
}

void *fm_gelu(void *t) {
  GUARDED(return handle(at::gelu(of(t)));)
  return nullptr;
}

// libtorch's CPU generator is slow and shared by all threads; this one is the session's own.
void *fm_dropout(void *t, double rate) {
  GUARDED(
      if (!session.training || session.device >= 0) return handle(at::dropout(of(t), rate, session.training));
      auto mask = at::empty(of(t).sizes(), at::kFloat); float *out = mask.data_ptr<float>();
      const float scale = 1 / (1 - rate); const uint16_t cut = rate * 65536; uint64_t bits = 0;
      for (int64_t i = 0, n = mask.numel(); i < n; i++, bits >>= 16) {
        if (i % 4 == 0) bits = splitmix();
        out[i] = scale * (uint16_t(bits) >= cut);
      }
      return handle(of(t) * mask);)
  return nullptr;
}

void *fm_bag_mean(void *table, void *rows, void *offsets) {
  GUARDED(return handle(std::get<0>(at::embedding_bag(of(table), of(rows), of(offsets), false, /*mode=*/1)));)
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
      }
      p.mutable_grad().reset();)
}
