//go:build unix

// Package cpu reads the processor time that benchmarks report.
package cpu

import (
	"syscall"
	"time"
)

// Seconds is what this process has used so far, on all cores.
func Seconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}
