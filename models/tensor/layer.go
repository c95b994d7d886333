package tensor

// #include "native.h"
import "C"

import "unsafe"

// Affine is the weight and bias of a linear map or of a layer norm.
type Affine struct{ Weight, Bias Tensor }

// Layer is the weights of one layer of BERT.
type Layer struct {
	Query, Key, Value, Output Affine
	Expand, Contract          Affine
	AttentionNorm, OutputNorm Affine
	Epsilon                   float64
}

// Forward runs the layer on x, which is [rows, hidden]. attention is as Attend gives it.
func (l Layer) Forward(x Tensor, s Sequences, dropout float64) (out, attention Tensor) {
	if out, attention, done := l.atOnce(x, s); done {
		return out, attention
	}
	scope := Open()
	context, attention := s.Attend(l.Query.linear(x), l.Key.linear(x), l.Value.linear(x))
	x = l.AttentionNorm.norm(x.Add(l.Output.linear(context).Dropout(dropout)), l.Epsilon)
	expanded := x.LinearGELU(l.Expand.Weight, l.Expand.Bias)
	x = l.OutputNorm.norm(x.Add(l.Contract.linear(expanded).Dropout(dropout)), l.Epsilon)
	scope.Close(x, attention)
	return x, attention
}

func (a Affine) linear(x Tensor) Tensor { return x.Linear(a.Weight, a.Bias) }

func (a Affine) norm(x Tensor, epsilon float64) Tensor { return x.LayerNorm(a.Weight, a.Bias, epsilon) }

// atOnce gives the same values from one kernel, which exists for Infer in int8.
func (l Layer) atOnce(x Tensor, s Sequences) (out, attention Tensor, done bool) {
	if !s.fused {
		return out, attention, false
	}
	var weights []unsafe.Pointer
	for _, part := range []Affine{l.Query, l.Key, l.Value, l.Output, l.Expand, l.Contract, l.AttentionNorm, l.OutputNorm} {
		weights = append(weights, part.Weight.pointer(), part.Bias.pointer())
	}
	var totals unsafe.Pointer
	lengths := (*C.int64_t)(unsafe.SliceData(s.lengths))
	out = own(C.fm_layer(x.pointer(), &weights[0], C.double(l.Epsilon), lengths, C.int(len(s.lengths)), C.int(s.heads), &totals))
	return out, own(totals), totals != nil
}
