// Package vec holds the few operations on slices that the standard library lacks.
package vec

import (
	"slices"
)

// Map returns one value for each item.
func Map[T, V any](items []T, value func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}

// Count returns how many flags are set.
func Count(flags []bool) int {
	n := 0
	for _, flag := range flags {
		if flag {
			n++
		}
	}
	return n
}

// Indicator turns true into 1 and false into 0.
func Indicator(flags []bool) []float64 {
	values := make([]float64, len(flags))
	for i, flag := range flags {
		if flag {
			values[i] = 1
		}
	}
	return values
}

// Ones returns n ones.
func Ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }

// Pick returns the values at the given indexes, and nil for nil.
func Pick[T any](values []T, indexes []int) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = values[index]
	}
	return picked
}

// Span returns from, from+1, ..., to-1.
func Span(from, to int) []int {
	indexes := make([]int, to-from)
	for i := range indexes {
		indexes[i] = from + i
	}
	return indexes
}
