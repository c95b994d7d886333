package tensor

// #include "native.h"
import "C"

import (
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

// Backward adds a loss's gradient to the trainable tensors behind it.
func (t Tensor) Backward() {
	if libtch.AtRequiresGrad(t.handle) {
		libtch.AtBackward(t.handle, 0, 0)
	}
	check()
}

// GradientNorm returns the Euclidean norm of all the gradients.
func GradientNorm(params []Tensor) float64 {
	norm := C.fm_grad_norm(unsafe.SliceData(pointers(params)), C.int(len(params)))
	check()
	return float64(norm)
}

// Update is one AdamW step's settings. Gradients are divided by Divisor first.
type Update struct {
	Step                 int
	Rate, Decay, Divisor float64
}

// AdamW moves a parameter and its two moments in place, and drops its gradient.
func (t Tensor) AdamW(mean, variance Tensor, u Update) {
	C.fm_adamw(t.pointer(), mean.pointer(), variance.pointer(), C.int64_t(u.Step), C.double(u.Rate), C.double(u.Decay), C.double(u.Divisor))
	check()
}

// MoveToward moves a parameter in place, by a share of the way to target.
func (t Tensor) MoveToward(target Tensor, share float64) {
	C.fm_move_toward(t.pointer(), target.pointer(), C.double(share))
	check()
}

// ReverseGradient returns t, through which the gradient flows back times -factor.
func (t Tensor) ReverseGradient(factor float64) Tensor {
	return t.Detach().Add(t.Detach().Sub(t).Scale(factor))
}
