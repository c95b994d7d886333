// Products, layer norm and attention in the session's precision, with their gradients.
#include "session.h"

#include "kernels.h"
#include <ATen/ATen.h>
#include <ATen/ExpandUtils.h>
#include <algorithm>
#include <array>
#include <mutex>
#include <torch/csrc/autograd/custom_function.h>
#include <unordered_map>

namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

enum Form { packed_rows, packed_columns, padded, halved, forms };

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
  auto packed = at::empty({int64_t(kernels::int8().packed_size(matrix))}, at::kByte);
  kernels::int8().pack(matrix, packed.data_ptr(), session.threads);
  return packed;
}

void multiply(kernels::Matrix left, kernels::Linear right, float *out) { kernels::int8().multiply(left, {&right, 1}, &out, session.threads); }

// multiply returns a tensor shaped like x, but for its last dimension.
at::Tensor multiply(const at::Tensor &x, const at::Tensor &packed, int64_t columns, const float *bias, bool gelu) {
  auto shape = x.sizes().vec();
  shape.back() = columns;
  auto out = at::empty(shape, at::kFloat);
  multiply(rows_of(x), {packed.data_ptr(), columns, bias, gelu}, floats(out));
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
    kernels::int8().gelu(floats(out), floats(activated), out.numel());
    return activated;
  }

  static variable_list backward(AutogradContext *saved, variable_list outputs) {
    const auto kept = saved->get_saved_variables();
    const at::Tensor &x = kept[0], &columns = kept[1], &before_gelu = kept[2];
    at::Tensor gradient = outputs[0].contiguous();
    if (before_gelu.defined()) {
      auto scaled = at::empty_like(gradient);
      kernels::int8().gelu_backward(floats(before_gelu), floats(gradient), floats(scaled), scaled.numel());
      gradient = scaled;
    }
    const int64_t in = x.size(-1), out = gradient.size(-1);
    variable_list inputs(6);
    if (saved->needs_input_grad(0)) inputs[0] = multiply(gradient, columns, in, nullptr, false);
    if (saved->needs_input_grad(1)) {
      inputs[1] = at::empty({out, in}, at::kFloat);
      multiply(columns_of(gradient), {pack(columns_of(x)).data_ptr(), in}, floats(inputs[1]));
    }
    if (saved->needs_input_grad(2)) inputs[2] = gradient.view({-1, out}).sum(0);
    return inputs;
  }
};

bool fits(int64_t in, const at::Tensor &weight, const at::Tensor &bias) {
  return weight.dim() == 2 && weight.size(1) == in && bias.numel() == weight.size(0) && weight.is_contiguous() && bias.is_contiguous();
}

// Small layers, such as those that give the scores, cost little and stay exact.
bool worth_shortening(const at::Tensor &weight) {
  return weight.numel() >= 16384 && weight.size(0) % kernels::lanes == 0 && weight.size(1) % kernels::lanes == 0;
}

// serving says whether the kernels that have no gradient may run.
bool serving() { return session.precision == int8_precision && !session.training; }

at::Tensor packed(void *weight) { return prepare(weight, packed_rows, [&] { return pack(rows_of(of(weight))); }); }

at::Tensor int8_linear(const at::Tensor &x, void *weight, const at::Tensor &bias, bool gelu) {
  const at::Tensor &w = of(weight);
  auto rows = packed(weight);
  if (!session.training || !(x.requires_grad() || w.requires_grad() || bias.requires_grad())) return multiply(x, rows, w.size(0), floats(bias), gelu);
  auto columns = x.requires_grad() ? prepare(weight, packed_columns, [&] { return pack(columns_of(w)); }) : rows;
  return Int8Linear::apply(x, w, bias, rows, columns, gelu);
}

// small_linear and small_products give a row the same result in any batch, which BLAS does not.
at::Tensor small_linear(const at::Tensor &x, void *weight, const at::Tensor &bias) {
  const int64_t columns = of(weight).size(0), depth = of(weight).size(1);
  const auto right = prepare(weight, padded, [&] {
    auto form = at::empty({depth, kernels::whole_lanes(columns)}, at::kFloat);
    kernels::float32().pad({floats(of(weight)), 1, depth}, depth, columns, floats(form));
    return form;
  });
  std::vector<float> offsets(kernels::whole_lanes(columns));
  std::copy_n(floats(bias), columns, offsets.begin());
  auto shape = x.sizes().vec();
  shape.back() = columns;
  auto out = at::empty(shape, at::kFloat);
  kernels::float32().product(x.numel() / depth, columns, depth, {floats(x), depth, 1}, floats(right), offsets.data(), floats(out));
  return out;
}

at::Tensor small_products(const at::Tensor &a, const at::Tensor &b) {
  const int64_t rows = a.size(-2), depth = a.size(-1), columns = b.size(-1);
  const auto batch = at::infer_size(a.sizes().slice(0, a.dim() - 2), b.sizes().slice(0, b.dim() - 2));
  auto shaped = [&](int64_t height, int64_t width) {
    auto shape = batch;
    return shape.push_back(height), shape.push_back(width), shape;
  };
  const auto left = a.expand(shaped(rows, depth)), right = b.expand(shaped(depth, columns)), out = at::empty(shaped(rows, columns), at::kFloat);
  auto matrix = [&](const at::Tensor &t, int64_t index) {
    const float *data = floats(t);
    for (int64_t dim = batch.size(); dim-- > 0; index /= batch[dim]) data += index % batch[dim] * t.stride(dim);
    return kernels::Strided{data, t.stride(-2), t.stride(-1)};
  };
  const kernels::Scratch<float> form(depth * kernels::whole_lanes(columns));
  for (int64_t i = 0, count = c10::multiply_integers(batch); i < count; i++) {
    kernels::float32().pad(matrix(right, i), depth, columns, form.data);
    kernels::float32().product(rows, columns, depth, matrix(left, i), form.data, nullptr, floats(out) + i * rows * columns);
  }
  return out;
}

kernels::Norm norm_of(const at::Tensor &weight, const at::Tensor &bias, int64_t width, double epsilon) {
  TORCH_CHECK(weight.numel() == width && bias.numel() == width && weight.is_contiguous() && bias.is_contiguous(), "layer norm: the weights do not fit the input");
  return {floats(weight), floats(bias), width, float(epsilon)};
}

// KernelNorm lets training see the very values that serving computes.
struct KernelNorm : torch::autograd::Function<KernelNorm> {
  static at::Tensor forward(AutogradContext *saved, at::Tensor x, at::Tensor weight, at::Tensor bias, double epsilon) {
    const int64_t rows = x.numel() / x.size(-1);
    auto out = at::empty_like(x), means = at::empty({rows}, at::kFloat), scales = at::empty({rows}, at::kFloat);
    kernels::float32().normalise(norm_of(weight, bias, x.size(-1), epsilon), floats(x), nullptr, rows, floats(out), floats(means), floats(scales));
    saved->save_for_backward({x, weight, bias, means, scales});
    return out;
  }

  static variable_list backward(AutogradContext *saved, variable_list outputs) {
    const auto kept = saved->get_saved_variables();
    const auto [x, weight, bias] = at::native_layer_norm_backward(outputs[0].contiguous(), kept[0], {kept[0].size(-1)}, kept[3], kept[4], kept[1], kept[2],
                                                                  {saved->needs_input_grad(0), saved->needs_input_grad(1), saved->needs_input_grad(2)});
    return {x, weight, bias, {}};
  }
};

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
    kernels::float32().attend(attention, floats(context), floats(totals));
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
    kernels::float32().attend_backward(kernel(kept, lengths, saved->saved_data["heads"].toInt()), floats(gradient), floats(inputs[0]), floats(inputs[1]), floats(inputs[2]));
    return inputs;
  }
};

void check_rows(const at::Tensor &t, const std::vector<int64_t> &lengths, int64_t hidden, int heads) {
  TORCH_CHECK(!lengths.empty() && t.dim() == 2 && t.size(0) == c10::sum_integers(lengths) && t.size(1) == hidden && hidden % (kernels::lanes * heads) == 0,
              "attention: the shapes do not fit the sequences");
}

void *whole_layer(const at::Tensor &x, void **weights, double epsilon, const std::vector<int64_t> &lengths, int heads, void **totals) {
  constexpr int linears = 6, expand = 4, contract = 5;
  const int64_t hidden = x.size(-1), inner = of(weights[2 * expand]).size(0);
  check_rows(x, lengths, hidden, heads);
  at::Tensor forms[linears];
  kernels::Linear parts[linears];
  for (int i = 0; i < linears; i++) {
    const at::Tensor &weight = of(weights[2 * i]), &bias = of(weights[2 * i + 1]);
    const int64_t columns = i == expand ? inner : hidden;
    TORCH_CHECK(fits(i == contract ? inner : hidden, weight, bias) && bias.numel() == columns, "layer: the weights do not fit the input");
    if (!worth_shortening(weight)) return nullptr;
    forms[i] = packed(weights[2 * i]);
    parts[i] = {forms[i].data_ptr(), columns, floats(bias), i == expand};
  }
  auto norm = [&](int i) { return norm_of(of(weights[2 * i]), of(weights[2 * i + 1]), hidden, epsilon); };
  const kernels::Layer layer{parts[0], parts[1], parts[2], parts[3], parts[expand], parts[contract], norm(linears), norm(linears + 1)};
  const auto attention = FusedAttention::kernel({x, x, x}, lengths, heads);
  auto out = at::empty_like(x), sums = at::zeros({attention.sequences, 1, attention.longest, attention.longest}, at::kFloat);
  layer.forward(floats(x), attention, floats(out), floats(sums));
  *totals = handle(sums);
  return handle(out);
}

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
  GUARDED(const bool plain = of(x).dim() > 0 && of(x).numel() > 0 && fits(of(x).size(-1), of(weight), of(bias));
          const auto precision = plain && worth_shortening(of(weight)) ? session.precision : full_precision;
          if (precision == int8_precision) return handle(int8_linear(of(x).contiguous(), weight, of(bias), gelu));
          auto out = precision == half_precision ? half_linear(of(x), weight, bias)
                     : plain && serving()        ? small_linear(of(x).contiguous(), weight, of(bias))
                                                 : at::linear(of(x), of(weight), of(bias));
          return handle((gelu ? at::gelu(out) : out).to(at::kFloat));)
  return nullptr;
}

void *fm_matmul(void *a, void *b) {
  GUARDED(const bool plain = of(a).dim() >= 2 && of(b).dim() >= 2 && of(a).numel() > 0 && of(b).numel() > 0 && of(a).size(-1) == of(b).size(-2);
          return handle(plain && serving() ? small_products(of(a), of(b)) : at::matmul(of(a), of(b)));)
  return nullptr;
}

void *fm_layer_norm(void *x, void *weight, void *bias, double epsilon) {
  GUARDED(const int64_t width = of(x).size(-1);
          if (session.precision == int8_precision && width > 0 && width % kernels::lanes == 0) return handle(KernelNorm::apply(of(x).contiguous(), of(weight), of(bias), epsilon));
          return handle(at::layer_norm(of(x), {width}, of(weight), of(bias), epsilon, false));)
  return nullptr;
}

void *fm_layer(void *x, void **weights, double epsilon, const int64_t *lengths, int sequences, int heads, void **totals) {
  GUARDED(if (serving()) return whole_layer(of(x).contiguous(), weights, epsilon, {lengths, lengths + sequences}, heads, totals);)
  return nullptr;
}

void *fm_attend(void *queries, void *keys, void *values, const int64_t *lengths, int sequences, int heads, void **totals) {
  GUARDED(const std::vector<int64_t> sizes(lengths, lengths + sequences);
          for (void *input : {queries, keys, values}) check_rows(of(input), sizes, of(queries).size(-1), heads);
          auto out = FusedAttention::apply(of(queries).contiguous(), of(keys).contiguous(), of(values).contiguous(), sizes, int64_t(heads));
          *totals = handle(out[1]); return handle(out[0]);)
  return nullptr;
}
