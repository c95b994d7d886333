package tensor

// #include "native.h"
import "C"

import (
	"fmt"
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

// Tensor is a handle that lives until its scope or session ends.
type Tensor struct{ handle libtch.Ctensor }

func (t Tensor) pointer() unsafe.Pointer { return unsafe.Pointer(t.handle) }

// Type is an element type, numbered as in libtorch.
type Type int32

// The element types in use. Computation is in Float32; the shorter floats are for files.
const (
	Int64    Type = 4
	Float16  Type = 5
	Float32  Type = 6
	BFloat16 Type = 15
)

func (t Type) size() int {
	switch t {
	case Int64:
		return 8
	case Float32:
		return 4
	default:
		return 2
	}
}

// FromFloats copies values to the session's device.
func FromFloats(values []float32, shape ...int) Tensor {
	return FromBytes(bytesOf(values), Float32, shape...)
}

// FromInts copies indices to the session's device.
func FromInts(values []int64, shape ...int) Tensor {
	return FromBytes(bytesOf(values), Int64, shape...)
}

// Indices is FromInts for a flat list.
func Indices(values []int64) Tensor { return FromInts(values, len(values)) }

// FromBytes copies little-endian elements to the session's device.
func FromBytes(data []byte, element Type, shape ...int) Tensor {
	if len(data) != Count(shape)*element.size() {
		panic(failure{fmt.Errorf("%d bytes do not fill a tensor of shape %v", len(data), shape)})
	}
	sizes := (*C.int64_t)(unsafe.SliceData(longs(shape)))
	return own(C.fm_from_data(unsafe.Pointer(unsafe.SliceData(data)), sizes, C.int(len(shape)), C.int(element)))
}

// Zeros makes a tensor of zeros.
func Zeros(shape ...int) Tensor { return FromFloats(make([]float32, Count(shape)), shape...) }

// Count returns the number of elements in a shape.
func Count(shape []int) int {
	count := 1
	for _, size := range shape {
		count *= size
	}
	return count
}

// Shape returns the size of each dimension.
func (t Tensor) Shape() []int {
	sizes := make([]int64, libtch.AtDim(t.handle))
	libtch.AtShape(t.handle, unsafe.Pointer(unsafe.SliceData(sizes)))
	shape := make([]int, len(sizes))
	for i, size := range sizes {
		shape[i] = int(size)
	}
	return shape
}

// Floats copies the values out, in row-major order.
func (t Tensor) Floats() []float32 {
	values := make([]float32, Count(t.Shape()))
	t.copyTo(bytesOf(values), Float32)
	return values
}

// Bytes copies the values out as elements of the given type.
func (t Tensor) Bytes(element Type) []byte {
	data := make([]byte, Count(t.Shape())*element.size())
	defer Open().Close()
	t.As(element).copyTo(data, element)
	return data
}

func (t Tensor) copyTo(data []byte, element Type) {
	if len(data) > 0 {
		libtch.AtCopyData(t.handle, unsafe.Pointer(&data[0]), uint(len(data)/element.size()), uint(element.size()))
		check()
	}
}

func bytesOf[T float32 | int64](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(T(0))))
}

func longs(values []int) []int64 {
	wide := make([]int64, len(values))
	for i, value := range values {
		wide[i] = int64(value)
	}
	return wide
}
