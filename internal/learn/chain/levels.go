package chain

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/learn/boost"
	"github.com/pukit-go/pukit/internal/parallel"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
)

// A row's baseline is the median of a stretch that must be long beside an episode, and short beside a drift. The trees get two to choose from.
const longBaseline, shortBaseline = 2000, 250

// levels says what each row is like: its values, their means over five rows, and how far those are from their
// baselines, now and a few rows later, when a sensor that lags has caught up.
// It says nothing of how the row came to be so, or trees would learn onsets and not states. Only training reads it, so it may look ahead.
func levels(data *sample.Sample) []boost.Column {
	inputs := data.Matrix().Dense()
	columns := make([][]boost.Column, len(inputs))
	long := slices.ContainsFunc(data.Sequences, func(rows []int) bool { return len(rows) > 2*shortBaseline })
	parallel.For(len(columns), func(j int) {
		x := inputs[j]
		local, baseline := means(data, x, -2, 2), baselines(data, x, longBaseline)
		views := [][]float64{x, local, less(local, baseline), less(means(data, x, 5, 10), baseline)}
		if long {
			views = append(views, less(local, baselines(data, x, shortBaseline)))
		}
		columns[j] = vec.Map(views, func(values []float64) boost.Column { return boost.Numbers(values, bins) })
	})
	return slices.Concat(columns...)
}

func less(a, b []float64) []float64 { return floats.SubTo(make([]float64, len(a)), a, b) }

// means gives each row the mean of its sequence from one offset to another, as far as the sequence reaches.
func means(data *sample.Sample, x []float64, from, to int) []float64 {
	out := make([]float64, len(x))
	for _, rows := range data.Sequences {
		values := vec.Pick(x, rows)
		for t, row := range rows {
			out[row] = stat.Mean(values[min(max(t+from, 0), len(rows)-1):min(t+to+1, len(rows))], nil)
		}
	}
	return out
}

// baselines gives each row the median of the stretch of its sequence around it.
func baselines(data *sample.Sample, x []float64, window int) []float64 {
	medians, hop := make([]float64, len(x)), 1+window/8
	for _, rows := range data.Sequences {
		values, size := vec.Pick(x, rows), min(window, len(rows))
		from, median := -1, 0.0
		for t, row := range rows {
			if start := max(0, min(t/hop*hop+hop/2-size/2, len(rows)-size)); start != from {
				from, median = start, roughMedian(values[start:][:size])
			}
			medians[row] = median
		}
	}
	return medians
}

// roughMedian reads some hundred of the values, evenly spread.
func roughMedian(values []float64) float64 {
	var some []float64
	for i := 0; i < len(values); i += 1 + len(values)/128 {
		some = append(some, values[i])
	}
	slices.Sort(some)
	return some[len(some)/2]
}
