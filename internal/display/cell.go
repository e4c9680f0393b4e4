package display

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
)

// A CellError is a panic that ends a notebook's cell with its message alone, and no stack trace. It can still be recovered.
type CellError struct {
	error
	advice string
}

// NewCellError adds to err where in the cells it arose.
func NewCellError(err error) CellError {
	e, callers := CellError{error: err}, make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers)])
	for more := true; more; {
		var frame runtime.Frame
		switch frame, more = frames.Next(); {
		case frame.Function == "main.init":
			e.advice = fmt.Sprintf("This comes from the top-level var %s, which every cell computes again, so every cell will fail.\n"+
				"Fix it and run its cell again, or forget it with a cell that holds:  %%rm %[1]s", declaredAt(frame))
		case e.advice == "" && strings.HasPrefix(frame.Function, "main."):
			e.advice = fmt.Sprintf("at %s:%d", frame.File, frame.Line) // GoNB adds the cell and its line
		}
	}
	return e
}

var declaration = regexp.MustCompile(`^(?:var |\t)(\w+)[^=:]*= `)

func declaredAt(frame runtime.Frame) string {
	source, _ := os.ReadFile(frame.File) // without it, the advice is only vaguer
	name, lines := "NAME", strings.Split(string(source), "\n")
	for _, line := range lines[:min(frame.Line, len(lines))] {
		if match := declaration.FindStringSubmatch(line); match != nil {
			name = match[1]
		}
	}
	return name
}

// Error ends the program if the runtime calls it, which it does just before it prints a panic that nobody recovered.
func (e CellError) Error() string {
	if caller, _, _, _ := runtime.Caller(1); runtime.FuncForPC(caller).Name() == "runtime.preprintpanics" {
		fmt.Fprintf(os.Stderr, "%v\n%s\n", e.error, e.advice)
		os.Exit(2)
	}
	return e.error.Error()
}

// Unwrap returns the error itself.
func (e CellError) Unwrap() error { return e.error }
