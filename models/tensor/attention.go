package tensor

// #include "native.h"
import "C"

import (
	"math"
	"slices"
	"unsafe"
)

// lanes is how many values the kernels take at a time.
const lanes = 16

// Sequences groups rows that lie one after the other, for attention within each group.
type Sequences struct {
	lengths             []int64
	longest, heads, per int
	// fused says that one kernel attends without padding. Otherwise spread gives the row
	// of each padded place, gather the place of each row, and mask hides the padding.
	fused                bool
	spread, gather, mask Tensor
}

// NewSequences lays out sequences that are not empty, inside a session.
func NewSequences(lengths []int, heads, hidden int) Sequences {
	s := Sequences{lengths: longs(lengths), longest: slices.Max(lengths), heads: heads, per: hidden / heads}
	if s.fused = Here().Precision == Int8 && s.per%lanes == 0; s.fused {
		return s
	}
	spread, mask := make([]int64, len(lengths)*s.longest), slices.Repeat([]float32{-1e9}, len(lengths)*s.longest)
	var gather []int64
	for i, length := range lengths {
		for place := i * s.longest; place < i*s.longest+length; place++ {
			spread[place], mask[place], gather = int64(len(gather)), 0, append(gather, int64(place))
		}
	}
	s.spread, s.gather, s.mask = Indices(spread), Indices(gather), FromFloats(mask, len(lengths), 1, 1, s.longest)
	return s
}

// Attend is multi-head attention on [rows, hidden] inputs. probabilities is [sequences, 1,
// longest, longest], summed over the heads and without gradient. Its rows for padding mean nothing.
func (s Sequences) Attend(queries, keys, values Tensor) (context, probabilities Tensor) {
	if s.fused {
		var totals unsafe.Pointer
		lengths := (*C.int64_t)(unsafe.SliceData(s.lengths))
		context = own(C.fm_attend(queries.pointer(), keys.pointer(), values.pointer(), lengths, C.int(len(s.lengths)), C.int(s.heads), &totals))
		return context, own(totals)
	}
	heads := func(flat Tensor) Tensor {
		return flat.rowsAt(s.spread).Reshape(len(s.lengths), s.longest, s.heads, s.per).Transpose(1, 2)
	}
	weights := heads(queries.Scale(1 / math.Sqrt(float64(s.per)))).MatMul(heads(keys).Transpose(2, 3)).Add(s.mask).Softmax()
	return weights.MatMul(heads(values)).Transpose(1, 2).Reshape(-1, s.heads*s.per).rowsAt(s.gather), weights.Detach().Sum(1)
}
