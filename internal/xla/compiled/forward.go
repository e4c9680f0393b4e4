package compiled

/*
#cgo linux LDFLAGS: -ldl
#include <stdlib.h>
#include "forward.h"
*/
import "C"

import (
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gomlx/go-xla/pkg/pjrt"
)

var attached struct {
	once    sync.Once
	machine string
	err     error
}

// Attach makes GoMLX compile through the store when it later opens the plugin at path. GoMLX has no call
// for this, so it is handed the plugin's table of functions with one of them replaced.
// Only the first call in a process does anything, and XLA_FLAGS must be set by then.
func Attach(path string) error {
	attached.once.Do(func() { attached.err = attach(path) })
	return attached.err
}

func attach(path string) (err error) {
	if attached.machine, err = describeMachine(path); err != nil {
		return err
	}
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	table := C.forward_plugin(name)
	if table == nil {
		return fmt.Errorf("%s cannot be opened as a PJRT plugin", path)
	}
	return pjrt.RegisterPreloadedPlugin(path, uintptr(table))
}

var compiles, loads atomic.Int64

// Counts returns how many programs this process has compiled, and how many it has loaded from the store.
func Counts() (compiled, loaded int64) { return compiles.Load(), loads.Load() }

// turns lets one of several workers that want a program compile it, and the others load it.
var turns [256]sync.Mutex

//export compileThroughStore
func compileThroughStore(request *C.CompileRequest) (failure unsafe.Pointer) {
	s, ok := openStore()
	if !ok {
		compiles.Add(1)
		return C.compile_afresh(request)
	}
	k := newKey(attached.machine, text(request.program.code, request.program.code_size), text(request.options, request.options_size))
	turns[k[0]].Lock()
	defer turns[k[0]].Unlock()
	if program, ok := s.Get(k.name()); ok && C.load_program(request, unsafe.Pointer(&program[0]), C.size_t(len(program))) != 0 {
		loads.Add(1)
		return nil
	}
	compiles.Add(1)
	if failure = C.compile_afresh(request); failure != nil {
		return failure
	}
	var size C.size_t
	if program := C.serialise_program(request, &size); program != nil {
		defer C.free(program)
		_ = s.Put(k.name(), unsafe.Slice((*byte)(program), size)) // a full disk must not stop a fit
	}
	return nil
}

func text(start *C.char, size C.size_t) string { return C.GoStringN(start, C.int(size)) }
