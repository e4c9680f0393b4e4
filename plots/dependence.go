package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/pukit-go/pukit/internal/chart"
	"github.com/pukit-go/pukit/internal/vec"
)

// PartialDependence draws the response curves of the first nine features in a frame from [pukit.Model.PartialDependence].
func PartialDependence(frame dataframe.DataFrame) *Figure {
	features, values, levels, probabilities := frame.Col("feature"), frame.Col("value"), frame.Col("level"), frame.Col("probability")
	if err := cmp.Or(features.Err, values.Err, levels.Err, probabilities.Err); err != nil {
		return failf("the frame needs the columns feature, value, level and probability, as Model.PartialDependence gives them: %w", err)
	}
	const mostFeatures, mostLevels = 9, 12
	names, xs, ys, texts := features.Records(), values.Float(), probabilities.Float(), levels.Records()
	all := slices.Compact(slices.Clone(names))
	var panels []*Figure
	for _, name := range all[:min(len(all), mostFeatures)] {
		rows := slices.DeleteFunc(vec.Span(0, len(names)), func(row int) bool { return names[row] != name })
		if !math.IsNaN(xs[rows[0]]) {
			curve := chart.Series{X: vec.Pick(xs, rows), Y: vec.Pick(ys, rows), Style: chart.Nth(0)}
			panels = append(panels, &Figure{chart: chart.Lines{X: chart.Axis{Label: name}, Y: chart.Unit("mean probability"), Series: []chart.Series{curve}}.Figure()})
			continue
		}
		slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(ys[b], ys[a]) })
		dots := chart.Dots{Title: name, X: chart.Unit("mean probability")}
		if len(rows) > mostLevels {
			dots.Title = fmt.Sprintf("%s: the highest %d of %d", name, mostLevels, len(rows))
		}
		for _, row := range rows[:min(len(rows), mostLevels)] {
			dots.Rows = append(dots.Rows, chart.Estimate{Name: texts[row], Value: ys[row], Style: chart.Nth(0)})
		}
		panels = append(panels, &Figure{chart: dots.Figure()})
	}
	f := Grid(min(3, len(panels)), panels...)
	if len(all) > mostFeatures {
		f.chart.Note("The first %d of %d features.", mostFeatures, len(all))
	}
	return f
}
