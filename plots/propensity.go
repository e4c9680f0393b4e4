package plots

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/chart"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/pukit"
)

// Propensity draws what models learned about the chance of being labeled, on the
// data that they were trained on.
//
// Where the labels were simulated, it sets the positives' learned propensities
// against the true ones, and for sequences also shows both along a run of
// positives. Otherwise it draws the distribution of the learned ones.
func Propensity(model *pukit.Model, data *pukit.Data, others ...*pukit.Model) *Figure {
	models := slices.Concat([]*pukit.Model{model}, others)
	if err := cmp.Or(checkModels(models...), checkData(data)); err != nil {
		return failed(err)
	}
	var learned []chart.Sample
	names := modelNames(models)
	styles := chart.Styles(names)
	for i, name := range names {
		values := models[i].Propensities()
		if len(values) != data.Rows() {
			return failf("%s was trained on %d rows, and this data has %d; give its training data", name, len(values), data.Rows())
		}
		learned = append(learned, chart.Sample{Name: name, Values: values, Style: styles[name]})
	}
	truth, classes := data.Propensities(), data.Classes()
	if truth == nil || classes == nil {
		histogram := chart.Histogram{Title: "Learned propensities", X: chart.Unit("propensity"), Samples: learned, Shares: true}
		if len(models) == 1 {
			histogram.Title, histogram.Samples = "Propensities learned by "+names[0], samplesByKind(data, learned[0].Values)
		}
		return &Figure{chart: histogram.Figure()}
	}
	positives := slices.DeleteFunc(vec.Span(0, data.Rows()), func(row int) bool { return !classes[row] })
	scatter := chart.Scatter{Title: "Propensity of each positive", X: chart.Unit("true"), Y: chart.Unit("learned"), Diagonal: true}
	for _, s := range learned {
		scatter.Groups = append(scatter.Groups, chart.Points{Name: s.Name, X: vec.Pick(truth, positives), Y: vec.Pick(s.Values, positives), Style: s.Style})
	}
	if data.Sequences() == nil {
		return &Figure{chart: scatter.Figure()}
	}
	learned = append(learned, chart.Sample{Name: "true", Values: truth, Style: chart.Styles([]string{"Oracle"})["Oracle"]})
	return &Figure{chart: chart.Grid("", 2, scatter.Figure(), alongRuns(data.Sequences(), classes, learned))}
}

// alongRuns draws the mean of each sample at each of the first places in a run of positives.
func alongRuns(sequences [][]int, classes []bool, samples []chart.Sample) *chart.Figure {
	rowsAt := make([][]int, 20)
	for _, rows := range sequences {
		place := 0
		for _, row := range rows {
			if !classes[row] {
				place = 0
			} else if place < len(rowsAt) {
				rowsAt[place] = append(rowsAt[place], row)
				place++
			}
		}
	}
	lines := chart.Lines{Title: "Along a run of positives", X: chart.Axis{Label: "place in the run"}, Y: chart.Unit("mean propensity")}
	for _, s := range samples {
		series := chart.Series{Name: s.Name, Style: s.Style}
		for place, rows := range rowsAt {
			if len(rows) > 0 {
				series.X, series.Y = append(series.X, float64(place+1)), append(series.Y, stat.Mean(vec.Pick(s.Values, rows), nil))
			}
		}
		lines.Series = append(lines.Series, series)
	}
	return lines.Figure()
}
