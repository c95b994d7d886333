// Linear layers and attention in the session's precision, with their gradients.
#include "session.h"

#include "kernels.h"
#include <ATen/ATen.h>
#include <algorithm>
#include <array>
#include <mutex>
#include <torch/csrc/autograd/custom_function.h>
#include <unordered_map>

namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

enum Form { packed_rows, packed_columns, halved, forms };

std::mutex prepared_lock;
std::unordered_map<void *, std::array<at::Tensor, forms>> prepared;

// prepare makes a form outside the lock, so that training does not hold up serving.
template <class Make> at::Tensor prepare(void *tensor, Form form, Make make) {
  std::unique_lock lock(prepared_lock);
  const bool persistent = prepared.count(tensor);
  if (persistent && prepared[tensor][form].defined()) return prepared[tensor][form];
  lock.unlock();
  at::Tensor made = make();
  if (!persistent) return made;
  finish_stream();
  lock.lock();
  if (!prepared[tensor][form].defined()) prepared[tensor][form] = made;
  return prepared[tensor][form];
}

float *floats(const at::Tensor &t) { return t.data_ptr<float>(); }
kernels::Matrix rows_of(const at::Tensor &t) { return {floats(t), t.numel() / t.size(-1), t.size(-1), false}; }
kernels::Matrix columns_of(const at::Tensor &t) { return {floats(t), t.size(-1), t.numel() / t.size(-1), true}; }

at::Tensor pack(kernels::Matrix matrix) {
  auto packed = at::empty({int64_t(kernels::packed_size(matrix))}, at::kByte);
  kernels::pack(matrix, packed.data_ptr(), session.threads);
  return packed;
}

// multiply returns a tensor shaped like x, but for its last dimension.
at::Tensor multiply(const at::Tensor &x, const at::Tensor &packed, int64_t columns, const float *bias, bool gelu) {
  auto shape = x.sizes().vec();
  shape.back() = columns;
  auto out = at::empty(shape, at::kFloat);
  kernels::multiply(rows_of(x), packed.data_ptr(), columns, bias, gelu, floats(out), session.threads);
  return out;
}

// Int8Linear takes all three products of a training step in int8. Their rounding
// error of about 2% is far below the noise of a batch's gradient.
struct Int8Linear : torch::autograd::Function<Int8Linear> {
  static at::Tensor forward(AutogradContext *saved, at::Tensor x, at::Tensor weight, at::Tensor bias, at::Tensor rows, at::Tensor columns, bool gelu) {
    auto out = multiply(x, rows, weight.size(0), floats(bias), false);
    saved->save_for_backward({x, columns, gelu ? out : at::Tensor()});
    if (!gelu) return out;
    auto activated = at::empty_like(out);
    kernels::gelu(floats(out), floats(activated), out.numel());
    return activated;
  }

  static variable_list backward(AutogradContext *saved, variable_list outputs) {
    const auto kept = saved->get_saved_variables();
    const at::Tensor &x = kept[0], &columns = kept[1], &before_gelu = kept[2];
    at::Tensor gradient = outputs[0].contiguous();
    if (before_gelu.defined()) {
      auto scaled = at::empty_like(gradient);
      kernels::gelu_backward(floats(before_gelu), floats(gradient), floats(scaled), scaled.numel());
      gradient = scaled;
    }
    const int64_t in = x.size(-1), out = gradient.size(-1);
    variable_list inputs(6);
    if (saved->needs_input_grad(0)) inputs[0] = multiply(gradient, columns, in, nullptr, false);
    if (saved->needs_input_grad(1)) {
      inputs[1] = at::empty({out, in}, at::kFloat);
      kernels::multiply(columns_of(gradient), pack(columns_of(x)).data_ptr(), in, nullptr, false, floats(inputs[1]), session.threads);
    }
    if (saved->needs_input_grad(2)) inputs[2] = gradient.view({-1, out}).sum(0);
    return inputs;
  }
};

// Small layers, such as those that give the scores, cost little and stay exact.
bool worth_shortening(const at::Tensor &x, const at::Tensor &weight, const at::Tensor &bias) {
  return weight.dim() == 2 && x.dim() > 0 && x.numel() > 0 && x.size(-1) == weight.size(1) && bias.numel() == weight.size(0) &&
         weight.is_contiguous() && bias.is_contiguous() && weight.numel() >= 16384 && weight.size(0) % 16 == 0 && weight.size(1) % 16 == 0;
}

at::Tensor int8_linear(const at::Tensor &x, void *weight, const at::Tensor &bias, bool gelu) {
  const at::Tensor &w = of(weight);
  auto rows = prepare(weight, packed_rows, [&] { return pack(rows_of(w)); });
  if (!session.training || !(x.requires_grad() || w.requires_grad() || bias.requires_grad())) return multiply(x, rows, w.size(0), floats(bias), gelu);
  auto columns = x.requires_grad() ? prepare(weight, packed_columns, [&] { return pack(columns_of(w)); }) : rows;
  return Int8Linear::apply(x, w, bias, rows, columns, gelu);
}

// Training takes bfloat16, whose range holds small gradients without loss scaling.
at::Tensor half_linear(const at::Tensor &x, void *weight, void *bias) {
  if (session.training) return at::linear(x.to(at::kBFloat16), of(weight).to(at::kBFloat16), of(bias).to(at::kBFloat16));
  auto half = [](void *t) { return prepare(t, halved, [&] { return of(t).to(at::kHalf); }); };
  return at::linear(x.to(at::kHalf), half(weight), half(bias));
}

struct FusedAttention : torch::autograd::Function<FusedAttention> {
  static kernels::Attention kernel(const variable_list &inputs, const std::vector<int64_t> &lengths, int64_t heads) {
    return {floats(inputs[0]), floats(inputs[1]), floats(inputs[2]), lengths.data(), int64_t(lengths.size()),
            *std::max_element(lengths.begin(), lengths.end()), heads, inputs[0].size(1) / heads, session.threads};
  }

  static variable_list forward(AutogradContext *saved, at::Tensor queries, at::Tensor keys, at::Tensor values, std::vector<int64_t> lengths, int64_t heads) {
    const auto attention = kernel({queries, keys, values}, lengths, heads);
    auto context = at::empty_like(queries), totals = at::zeros({attention.sequences, 1, attention.longest, attention.longest}, at::kFloat);
    attention.forward(floats(context), floats(totals));
    saved->save_for_backward({queries, keys, values});
    saved->saved_data["lengths"] = lengths, saved->saved_data["heads"] = heads;
    saved->mark_non_differentiable({totals});
    return {context, totals};
  }

  static variable_list backward(AutogradContext *saved, variable_list outputs) {
    const auto lengths = saved->saved_data["lengths"].toIntVector();
    const auto kept = saved->get_saved_variables();
    const auto gradient = outputs[0].contiguous();
    variable_list inputs{at::empty_like(gradient), at::empty_like(gradient), at::empty_like(gradient), {}, {}};
    kernel(kept, lengths, saved->saved_data["heads"].toInt()).backward(floats(gradient), floats(inputs[0]), floats(inputs[1]), floats(inputs[2]));
    return inputs;
  }
};

} // namespace

void reset_prepared(void *persistent) {
  std::lock_guard lock(prepared_lock);
  prepared[persistent] = {};
}

void drop_prepared(void *persistent) {
  std::lock_guard lock(prepared_lock);
  prepared.erase(persistent);
}

void *fm_linear(void *x, void *weight, void *bias, int gelu) {
  GUARDED(const auto precision = worth_shortening(of(x), of(weight), of(bias)) ? session.precision : full_precision;
          if (precision == int8_precision) return handle(int8_linear(of(x).contiguous(), weight, of(bias), gelu));
          auto out = precision == half_precision ? half_linear(of(x), weight, bias) : at::linear(of(x), of(weight), of(bias));
          return handle((gelu ? at::gelu(out) : out).to(at::kFloat));)
  return nullptr;
}

void *fm_attend(void *queries, void *keys, void *values, const int64_t *lengths, int sequences, int heads, void **totals) {
  GUARDED(const std::vector<int64_t> sizes(lengths, lengths + sequences);
          const std::array<int64_t, 2> shape{c10::sum_integers(sizes), of(queries).size(1)};
          TORCH_CHECK(sequences > 0 && of(queries).sizes() == shape && of(keys).sizes() == shape && of(values).sizes() == shape &&
                          shape[1] % (8 * heads) == 0, "attention: the shapes do not fit the sequences");
          auto out = FusedAttention::apply(of(queries).contiguous(), of(keys).contiguous(), of(values).contiguous(), sizes, int64_t(heads));
          *totals = handle(out[1]); return handle(out[0]);)
  return nullptr;
}
