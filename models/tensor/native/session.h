// What the files that call libtorch share.
#pragma once
#include "native.h"

#include <ATen/core/Tensor.h>
#include <cstring>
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

// Precision is numbered as in Go.
enum Precision { full_precision, int8_precision, half_precision };

struct Session {
  bool open = false, training = false, drops = false;
  int device = -1, threads = 0;
  Precision precision = full_precision;
  uint64_t random = 0;
  std::vector<at::Tensor *> tensors;
};
extern thread_local Session session;

inline at::Tensor &of(void *handle) { return *static_cast<at::Tensor *>(handle); }
inline void *handle(at::Tensor t) { return new at::Tensor(std::move(t)); }

// finish_stream waits until the session's GPU has done what was asked so far.
void finish_stream();

// A persistent tensor keeps the forms in which products use it, until its values change.
void reset_prepared(void *persistent);
void drop_prepared(void *persistent);
