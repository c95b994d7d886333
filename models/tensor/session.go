// Package tensor is the only importer of gotch. All tensor work happens inside
// Infer or Train, which pin the goroutine to its OS thread (libtorch keeps grad
// mode and errors per thread), free what was made, and return libtorch's errors.
package tensor

// #cgo CFLAGS: -I${SRCDIR}/native
// #include <stdlib.h>
// #include "native.h"
import "C"

import (
	"cmp"
	"errors"
	"runtime"
	"runtime/debug"
	"strings"
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

// failure carries a libtorch error from an operation up to its session.
type failure struct{ error }

// SetThreads sets how many threads each operation may use, for the whole process.
func SetThreads(threads int) { C.fm_set_threads(C.int(max(threads, 1))) }

func init() { SetThreads(1) }

// Infer runs work without gradients or dropout. Sessions do not nest.
func Infer(device Device, work func()) error { return run(device, false, 0, work) }

// Train runs work with gradients, and with dropout drawn from seed.
func Train(device Device, seed uint64, work func()) error { return run(device, true, seed, work) }

// WithoutDropout runs a part of a Train session as Infer would, but with gradients.
func WithoutDropout(work func()) {
	C.fm_use_dropout(0)
	defer C.fm_use_dropout(1)
	work()
}

func run(device Device, training bool, seed uint64, work func()) (err error) {
	if C.fm_mark() >= 0 {
		return errors.New("tensor sessions do not nest")
	}
	if device.IsGPU() {
		gpuThreads.run(func() { err = session(device, training, seed, work) })
		return err
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return session(device, training, seed, work)
}

func session(device Device, training bool, seed uint64, work func()) (err error) {
	C.fm_enter(C.int(device.index()), C.int(device.Precision), flag(training), C.uint64_t(seed))
	defer func() {
		C.fm_leave()
		if message := C.fm_error(); message != nil {
			err = cmp.Or(err, asError(message))
		}
	}()
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	check()
	work()
	return nil
}

// Here returns the device of the session.
func Here() Device { return Device{int(C.fm_device()) + 1, Precision(C.fm_precision())} }

// Trim gives the memory that libtorch and Go have freed back to the system. It is for the end of a start-up.
func Trim() {
	debug.FreeOSMemory()
	C.fm_trim()
}

// Scope marks a point in a session, so that what follows can be freed early.
type Scope struct{ mark C.int64_t }

// Open starts a scope.
func Open() Scope { return Scope{max(C.fm_mark(), 0)} }

// Close frees the tensors made since Open, except those to keep.
func (s Scope) Close(keep ...Tensor) {
	C.fm_release(s.mark, unsafe.SliceData(pointers(keep)), C.int(len(keep)))
}

// Persist returns a tensor on the same data that outlives the session, until Free.
func (t Tensor) Persist(trainable bool) Tensor {
	kept := C.fm_persist(t.pointer(), flag(trainable))
	check()
	return Tensor{libtch.Ctensor(kept)}
}

// Free releases a tensor that Persist returned.
func (t Tensor) Free() { C.fm_free(t.pointer()) }

// own gives a new handle to the session, and raises the error of the call that made it.
func own(handle unsafe.Pointer) Tensor {
	if message := C.fm_track(handle); message != nil {
		panic(failure{asError(message)})
	}
	return Tensor{libtch.Ctensor(handle)}
}

func asError(message *C.char) error {
	defer C.free(unsafe.Pointer(message))
	text, _, _ := strings.Cut(C.GoString(message), "\nException raised from")
	return errors.New("libtorch: " + text)
}

func check() { own(nil) }

func pointers(tensors []Tensor) []unsafe.Pointer {
	all := make([]unsafe.Pointer, len(tensors))
	for i, t := range tensors {
		all[i] = t.pointer()
	}
	return all
}

func flag(on bool) C.int {
	if on {
		return 1
	}
	return 0
}
