package display

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// Number formats x to four significant digits, keeping every digit of its whole part.
func Number(x float64) string {
	if size := math.Abs(x); size >= 1000 && size < 1e15 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}

// Numbers formats a column with one count of decimals, so that its points line
// up. A value that would round to zero is written with an exponent instead.
func Numbers(xs []float64) []string {
	largest := 0.0
	for _, x := range xs {
		if size := math.Abs(x); size < 1e15 { // false for NaN
			largest = max(largest, size)
		}
	}
	limit := 3
	if largest > 0 {
		limit = min(6, max(2, 3-int(math.Floor(math.Log10(largest)))), max(3, 2-int(math.Floor(math.Log10(largest)))))
	}
	decimals := 0
	for _, x := range xs {
		_, fraction, _ := strings.Cut(strconv.FormatFloat(x, 'f', limit, 64), ".")
		decimals = max(decimals, len(strings.TrimRight(fraction, "0")))
	}
	cells := make([]string, len(xs))
	for i, x := range xs {
		x += 0 // turns -0 into 0
		if size := math.Abs(x); size >= 1e15 || (size != 0 && size <= math.Pow10(-limit)/2) {
			cells[i] = strconv.FormatFloat(x, 'g', 3, 64)
		} else {
			cells[i] = strconv.FormatFloat(x, 'f', decimals, 64)
		}
	}
	return cells
}

// Count formats n with commas between thousands.
func Count(n int) string { return humanize.Comma(int64(n)) }

// Plural gives a count with its noun: "1 row", "1,200 rows".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Amount is [Plural] for a number that may have a fraction or be missing: "1 row", "2.5 rows", "none".
func Amount(x float64, noun string) string {
	switch {
	case math.IsNaN(x):
		return "none"
	case x != 1:
		noun += "s"
	}
	return Number(x) + " " + noun
}

// Duration formats d to the second, as in "3m5s".
func Duration(d time.Duration) string { return max(d.Round(time.Second), time.Second).String() }

// Span writes a range of shares to two digits, rounded outwards so that it holds all that the exact one does.
func Span(low, high float64) string {
	unit := func(v float64) float64 { return math.Pow(10, math.Floor(math.Log10(v))-1) }
	if low < 1e-5 {
		low = 0
	} else {
		low = math.Floor(low/unit(low)+1e-9) * unit(low)
	}
	return fmt.Sprintf("%.2g to %.2g", low, math.Ceil(high/unit(high)-1e-9)*unit(high))
}

// Counts writes a range of counts out of a total to two digits, rounded outwards.
func Counts(low, high float64, total int) string {
	unit := func(v float64) float64 { return math.Pow(10, max(math.Floor(math.Log10(v))-1, 0)) }
	if low == high {
		return "about " + Count(min(int(math.Round(low/unit(low))*unit(low)), total))
	}
	return Count(int(math.Floor(low/unit(low)+1e-6)*unit(low))) + " to " + Count(min(int(math.Ceil(high/unit(high)-1e-6)*unit(high)), total))
}

// Score writes a metric to three decimals, with its interval unless that is NaN.
func Score(value, low, high float64) string {
	if math.IsNaN(low) {
		return fmt.Sprintf("%.3f", value)
	}
	return fmt.Sprintf("%.3f (%.3f to %.3f)", value, low, high)
}
