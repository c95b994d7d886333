package tensor

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sugarme/gotch/libtch"
)

// Device is where a session computes. The zero value is the CPU.
type Device struct{ gpuPlusOne int }

// CPU is the device that every machine has.
var CPU = Device{}

// ChooseDevice reads "auto", "cpu" or "cuda:N". Only "auto" falls back to the CPU.
func ChooseDevice(name string) (Device, error) {
	gpus := int(libtch.AtcCudaDeviceCount())
	switch name = strings.ToLower(name); name {
	case "auto", "":
		return Device{min(gpus, 1)}, nil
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
	return Device{index + 1}, nil
}

func (d Device) String() string {
	if d == CPU {
		return "cpu"
	}
	return fmt.Sprintf("cuda:%d", d.index())
}

// index is gotch's name for a device: -1 for the CPU.
func (d Device) index() int { return d.gpuPlusOne - 1 }
