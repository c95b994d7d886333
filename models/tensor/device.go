package tensor

// #include "native.h"
import "C"

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/sugarme/gotch/libtch"
)

// Precision is that of the large matrix products. Everything between them is float32.
type Precision int

// The precisions, numbered as in native/session.h.
const (
	Full Precision = iota
	Int8
	Half
)

var precisionNames = [...]string{Full: "float32", Int8: "int8", Half: "half"}

func (p Precision) String() string { return precisionNames[p] }

// Device is where, and how exactly, a session computes. The zero value is the CPU in float32.
type Device struct {
	gpuPlusOne int
	Precision  Precision
}

// CPU is the device that every machine has.
var CPU = Device{}

// ChooseDevice reads a name, "auto", "cpu" or "cuda:N", and a precision, where "auto"
// is the fastest that the device has. Only the name "auto" falls back to the CPU.
func ChooseDevice(name, precision string) (Device, error) {
	device, err := deviceNamed(strings.ToLower(name))
	if err != nil {
		return CPU, err
	}
	hasInt8 := !device.IsGPU() && C.fm_has_int8() != 0
	switch precision = strings.ToLower(cmp.Or(precision, "auto")); {
	case precision == "half", precision == "auto" && device.IsGPU():
		device.Precision = Half
	case hasInt8 && (precision == "int8" || precision == "auto"):
		device.Precision = Int8
	case precision == "int8":
		return CPU, fmt.Errorf("int8 needs a CPU with AVX2, which %s is not: choose the precision auto", device)
	case precision != "auto" && precision != "float32":
		return CPU, fmt.Errorf("precision %q is not one of auto, float32, int8 and half", precision)
	}
	return device, nil
}

func deviceNamed(name string) (Device, error) {
	gpus := int(libtch.AtcCudaDeviceCount())
	switch name {
	case "auto", "":
		return Device{gpuPlusOne: min(gpus, 1)}, nil
	case "cpu":
		return CPU, nil
	case "cuda":
		name = "cuda:0"
	}
	number, isCUDA := strings.CutPrefix(name, "cuda:")
	index, err := strconv.Atoi(number)
	if !isCUDA || err != nil || index < 0 {
		return CPU, fmt.Errorf("device %q is not one of auto, cpu and cuda:N", name)
	}
	if index >= gpus {
		return CPU, fmt.Errorf("device %s is not there: libtorch sees %d GPUs (choose cpu, or build with a CUDA LIBTORCH)", name, gpus)
	}
	return Device{gpuPlusOne: index + 1}, nil
}

// IsGPU reports whether the device is a CUDA one.
func (d Device) IsGPU() bool { return d.gpuPlusOne > 0 }

func (d Device) String() string {
	if !d.IsGPU() {
		return "cpu"
	}
	return fmt.Sprintf("cuda:%d", d.index())
}

// index is gotch's name for a device: -1 for the CPU.
func (d Device) index() int { return d.gpuPlusOne - 1 }

func allowAVX512(allowed bool) { C.fm_allow_avx512(flag(allowed)) }
