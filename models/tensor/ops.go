package tensor

// #include "native.h"
import "C"

import (
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

type handle = libtch.Ctensor

func op(call func(out *handle)) Tensor {
	var out handle
	call(&out)
	return own(unsafe.Pointer(out))
}

func (t Tensor) unary(call func(*handle, handle)) Tensor {
	return op(func(out *handle) { call(out, t.handle) })
}

func (t Tensor) binary(call func(*handle, handle, handle), other Tensor) Tensor {
	return op(func(out *handle) { call(out, t.handle, other.handle) })
}

func (t Tensor) withScalar(call func(*handle, handle, libtch.Cscalar), value float64) Tensor {
	scalar := libtch.AtsFloat(value)
	defer libtch.AtsFree(scalar)
	return op(func(out *handle) { call(out, t.handle, scalar) })
}

// Element-wise operations, which broadcast as in PyTorch.

func (t Tensor) Add(other Tensor) Tensor     { return t.binary(libtch.AtgAdd, other) }
func (t Tensor) Sub(other Tensor) Tensor     { return t.binary(libtch.AtgSub, other) }
func (t Tensor) Mul(other Tensor) Tensor     { return t.binary(libtch.AtgMul, other) }
func (t Tensor) Div(other Tensor) Tensor     { return t.binary(libtch.AtgDiv, other) }
func (t Tensor) Scale(factor float64) Tensor { return t.withScalar(libtch.AtgMulScalar, factor) }
func (t Tensor) Shift(offset float64) Tensor { return t.withScalar(libtch.AtgAddScalar, offset) }
func (t Tensor) Abs() Tensor                 { return t.unary(libtch.AtgAbs) }
func (t Tensor) Sqrt() Tensor                { return t.unary(libtch.AtgSqrt) }
func (t Tensor) ReLU() Tensor                { return t.unary(libtch.AtgRelu) }
func (t Tensor) Softplus() Tensor            { return t.unary(libtch.AtgSoftplus) }

// Detach stops the gradient.
func (t Tensor) Detach() Tensor { return t.unary(libtch.AtgDetach) }

// Dropout zeroes a share of the values in Train, and none in Infer.
func (t Tensor) Dropout(rate float64) Tensor { return own(C.fm_dropout(t.pointer(), C.double(rate))) }

// As converts the elements.
func (t Tensor) As(element Type) Tensor {
	return op(func(out *handle) { libtch.AtgTotype(out, t.handle, int32(element)) })
}

// MatMul multiplies the last two dimensions.
func (t Tensor) MatMul(other Tensor) Tensor { return own(C.fm_matmul(t.pointer(), other.pointer())) }

// Linear returns t·weightᵀ + bias, in the device's precision.
func (t Tensor) Linear(weight, bias Tensor) Tensor {
	return own(C.fm_linear(t.pointer(), weight.pointer(), bias.pointer(), flag(false)))
}

// LinearGELU is Linear and then GELU, in one pass.
func (t Tensor) LinearGELU(weight, bias Tensor) Tensor {
	return own(C.fm_linear(t.pointer(), weight.pointer(), bias.pointer(), flag(true)))
}

// LayerNorm normalises the last dimension.
func (t Tensor) LayerNorm(weight, bias Tensor, epsilon float64) Tensor {
	return own(C.fm_layer_norm(t.pointer(), weight.pointer(), bias.pointer(), C.double(epsilon)))
}

// Softmax normalises the last dimension.
func (t Tensor) Softmax() Tensor {
	return op(func(out *handle) { libtch.AtgSoftmax(out, t.handle, -1, int32(Float32)) })
}

// LogSumExp reduces the last dimension.
func (t Tensor) LogSumExp() Tensor {
	return op(func(out *handle) { libtch.AtgLogsumexp(out, t.handle, []int64{-1}, 1, 0) })
}

// Sum adds along a dimension, which stays with size one.
func (t Tensor) Sum(dim int) Tensor {
	return op(func(out *handle) {
		libtch.AtgSumDimIntlist(out, t.handle, []int64{int64(dim)}, 1, 1, int32(Float32))
	})
}

// Total adds all values.
func (t Tensor) Total() Tensor {
	return op(func(out *handle) { libtch.AtgSum(out, t.handle, int32(Float32)) })
}

// Reshape changes the shape; one size may be -1.
func (t Tensor) Reshape(shape ...int) Tensor {
	return op(func(out *handle) { libtch.AtgReshape(out, t.handle, longs(shape), len(shape)) })
}

// Transpose swaps two dimensions.
func (t Tensor) Transpose(a, b int) Tensor {
	return op(func(out *handle) { libtch.AtgTranspose(out, t.handle, int64(a), int64(b)) })
}

// Narrow keeps length entries of a dimension, from start.
func (t Tensor) Narrow(dim, start, length int) Tensor {
	return op(func(out *handle) { libtch.AtgNarrow(out, t.handle, int64(dim), int64(start), int64(length)) })
}

// Rows picks entries of the first dimension.
func (t Tensor) Rows(rows []int64) Tensor { return t.rowsAt(Indices(rows)) }

func (t Tensor) rowsAt(index Tensor) Tensor {
	return op(func(out *handle) { libtch.AtgIndexSelect(out, t.handle, 0, index.handle) })
}

// Gather picks, along the last dimension, the entries that index names.
func (t Tensor) Gather(index Tensor) Tensor {
	return op(func(out *handle) { libtch.AtgGather(out, t.handle, -1, index.handle, 0) })
}

// Bags lists groups of rows.
type Bags struct{ rows, starts []int64 }

// Add appends a group.
func (b *Bags) Add(rows ...int64) {
	b.starts = append(b.starts, int64(len(b.rows)))
	b.rows = append(b.rows, rows...)
}

// MeanOf averages each group of a matrix's rows. An empty group gives zeros.
func (t Tensor) MeanOf(bags Bags) Tensor {
	return own(C.fm_bag_mean(t.pointer(), Indices(bags.rows).pointer(), Indices(bags.starts).pointer()))
}

// Concat joins tensors along a dimension.
func Concat(dim int, parts ...Tensor) Tensor {
	handles := make([]handle, len(parts))
	for i, part := range parts {
		handles[i] = part.handle
	}
	return op(func(out *handle) { libtch.AtgCat(out, handles, len(handles), int64(dim)) })
}
