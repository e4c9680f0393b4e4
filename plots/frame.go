package plots

import (
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/pukit-go/pukit/internal/chart"
	"github.com/pukit-go/pukit/internal/vec"
)

// Curves draws Y against X, with a curve for each Group. Rows that share an x,
// such as the runs of several seeds, show as their mean with a band of one
// standard deviation. X may hold text. It can also use Facet, LogX and LogY.
func Curves(frame dataframe.DataFrame, columns Columns) *Figure {
	t, err := readTidy("Curves", frame, columns, "X, Y", "Group, Facet, LogX, LogY")
	if err != nil {
		return failed(err)
	}
	ys, err := t.numbers(t.Y)
	if err != nil {
		return failed(err)
	}
	axis, steps := chart.Axis{Label: spaced(t.X), Log: t.LogX}, t.levels(t.X)
	xs, err := t.numbers(t.X)
	if err != nil {
		if t.LogX {
			return failed(err)
		}
		axis.Names, xs = steps.names, make([]float64, len(ys))
		for row, level := range steps.of {
			xs[row] = float64(level)
		}
	}
	var runs tally
	return runs.note(t.facets(func(rows []int) *chart.Figure {
		lines := chart.Lines{X: axis, Y: chart.Axis{Label: spaced(t.Y), Log: t.LogY}}
		for group, rows := range t.groups.split(rows) {
			if len(rows) > 0 {
				curve := meanCurve(xs, ys, steps.split(rows), &runs, t.LogY)
				curve.Name = t.groups.names[group]
				curve.Style = t.styles[curve.Name]
				lines.Series = append(lines.Series, curve)
			}
		}
		return lines.Figure()
	}), "Mean ± 1 standard deviation over %s runs.")
}

// meanCurve has a point for each step, which lists the rows at one x.
func meanCurve(xs, ys []float64, steps [][]int, runs *tally, logY bool) (curve chart.Series) {
	for _, rows := range steps {
		if len(rows) == 0 {
			continue
		}
		values := vec.Pick(ys, rows)
		mean, deviation := runs.summarize(values)
		low := mean - deviation
		if logY && low <= 0 { // a log axis has no room for it
			low = slices.Min(values)
		}
		curve.X, curve.Y = append(curve.X, xs[rows[0]]), append(curve.Y, mean)
		curve.Low, curve.High = append(curve.Low, low), append(curve.High, mean+deviation)
	}
	return curve
}

// Points draws each row as a point at X and Y. It can also use Group, Facet, LogX and LogY.
func Points(frame dataframe.DataFrame, columns Columns) *Figure {
	t, err := readTidy("Points", frame, columns, "X, Y", "Group, Facet, LogX, LogY")
	if err != nil {
		return failed(err)
	}
	xs, err := t.numbers(t.X)
	if err != nil {
		return failed(err)
	}
	ys, err := t.numbers(t.Y)
	if err != nil {
		return failed(err)
	}
	return t.facets(func(rows []int) *chart.Figure {
		scatter := chart.Scatter{X: chart.Axis{Label: spaced(t.X), Log: t.LogX}, Y: chart.Axis{Label: spaced(t.Y), Log: t.LogY}}
		for group, rows := range t.groups.split(rows) {
			name := t.groups.names[group]
			scatter.Groups = append(scatter.Groups, chart.Points{Name: name, X: vec.Pick(xs, rows), Y: vec.Pick(ys, rows), Style: t.styles[name]})
		}
		return scatter.Figure()
	})
}

// Histogram draws the distribution of Value. With a Group, each group is scaled
// to sum to 1. It can also use Facet and LogX.
func Histogram(frame dataframe.DataFrame, columns Columns) *Figure {
	t, values, err := readValues("Histogram", frame, columns, "Value", "Group, Facet, LogX")
	if err != nil {
		return failed(err)
	}
	return t.facets(func(rows []int) *chart.Figure {
		histogram := chart.Histogram{X: chart.Axis{Label: spaced(t.Value), Log: t.LogX}, Shares: t.Group != ""}
		if t.Facet != "" {
			histogram.Beside = values
		}
		for group, rows := range t.groups.split(rows) {
			name := t.groups.names[group]
			histogram.Samples = append(histogram.Samples, chart.Sample{Name: name, Values: vec.Pick(values, rows), Style: t.styles[name]})
		}
		return histogram.Figure()
	})
}

// readValues is readTidy for a figure that needs a Value.
func readValues(figure string, frame dataframe.DataFrame, columns Columns, needs, optional string) (*tidy, []float64, error) {
	t, err := readTidy(figure, frame, columns, needs, optional)
	if err != nil {
		return nil, nil, err
	}
	values, err := t.numbers(t.Value)
	return t, values, err
}

// Heatmap draws the mean of Value for each pair of X and Y, with a colour bar.
// Values of both signs get colours that part at zero. It can also use Facet.
func Heatmap(frame dataframe.DataFrame, columns Columns) *Figure {
	t, values, err := readValues("Heatmap", frame, columns, "X, Y, Value", "Facet")
	if err != nil {
		return failed(err)
	}
	xs, ys := t.levels(t.X), t.levels(t.Y)
	const mostLevels = 200
	if max(len(xs.names), len(ys.names)) > mostLevels {
		return failf("columns %q and %q have %d and %d values, and a heat map holds at most %d of each; round them first",
			t.X, t.Y, len(xs.names), len(ys.names), mostLevels)
	}
	heatmap := func(rows []int, runs *tally) chart.Heatmap {
		h := chart.Heatmap{X: chart.Axis{Label: spaced(t.X), Names: xs.names}, Y: chart.Axis{Label: spaced(t.Y), Names: slices.Clone(ys.names)}}
		for _, rows := range ys.split(rows) {
			means := make([]float64, len(xs.names))
			for i, cell := range xs.split(rows) {
				means[i], _ = runs.summarize(vec.Pick(values, cell))
			}
			h.Values = append(h.Values, means)
		}
		if t.isNumeric(t.Y) { // numbers rise upwards
			slices.Reverse(h.Y.Names)
			slices.Reverse(h.Values)
		}
		return h
	}
	shared := chart.Axis{Label: spaced(t.Value), Min: math.Inf(1), Max: math.Inf(-1)}
	for _, rows := range t.levels(t.Facet).split(vec.Span(0, len(values))) {
		for _, mean := range finiteOf(slices.Concat(heatmap(rows, &tally{}).Values...)) {
			shared.Min, shared.Max = min(shared.Min, mean), max(shared.Max, mean)
		}
	}
	var runs tally
	return runs.note(t.facets(func(rows []int) *chart.Figure {
		h := heatmap(rows, &runs)
		h.Color = shared
		return h.Figure()
	}), "Mean over %s runs.")
}
