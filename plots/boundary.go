package plots

import (
	"math"
	"slices"
	"strconv"

	"github.com/pukit-go/pukit/internal/chart"
	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/pukit"
)

// Boundary draws a model's probability over two features, with the line where it
// crosses the threshold, beneath the rows of the data. For one feature it draws
// a curve. The features need naming only if the data has more than two; the
// others are then held at their means in training.
func Boundary(model *pukit.Model, data *pukit.Data, features ...string) *Figure {
	if err := checkModels(model); err != nil {
		return failed(err)
	}
	names, columns, err := numericFeatures(data, features)
	if err != nil {
		return failed(err)
	}
	if len(names) > 2 || (len(names) == 2 && names[0] == names[1]) {
		return failf("a boundary is drawn over one feature or two different ones; name them, from %s", listOf(data.Features()))
	}
	const steps = 80
	xs, ys := chart.Lattice(columns[0], steps), []float64{0}
	if len(names) == 2 {
		ys = chart.Lattice(columns[1], steps)
	}
	values, err := probabilitiesOver(model, data, names, xs, ys)
	if err != nil {
		return failed(err)
	}
	var f *chart.Figure
	if threshold := thresholdMark(model); len(names) == 1 {
		threshold.Horizontal = true
		f = chart.Lines{
			Title: model.Method(), X: chart.Axis{Label: names[0]}, Y: chart.Unit("probability of being positive"),
			Series: []chart.Series{{Name: model.Method(), X: xs, Y: values[0]}}, Marks: []chart.Mark{threshold},
		}.Figure()
	} else {
		f = chart.Scatter{
			Title: model.Method(), X: chart.Axis{Label: names[0]}, Y: chart.Axis{Label: names[1]},
			Groups: pointsByKind(data, columns[0], columns[1]),
			Field:  &chart.Field{Label: "probability", X: xs, Y: ys, Values: values, Contour: threshold},
		}.Figure()
	}
	if others := len(data.Features()) - len(names); others > 0 {
		f.Note("Held at the mean in training: %s.", display.Plural(others, "other feature"))
	}
	if data.Sequences() != nil {
		f.Note("The probability is that of the first row of a sequence.")
	}
	return &Figure{chart: f}
}

// probabilitiesOver scores a lattice, by y and then x. It leaves the other features missing, for the model to fill.
func probabilitiesOver(model *pukit.Model, data *pukit.Data, names []string, xs, ys []float64) ([][]float64, error) {
	table := pukit.Table{Features: slices.Clone(names), NaNIsMissing: true}
	for _, name := range data.Features() {
		if !slices.Contains(names, name) {
			table.Features = append(table.Features, name)
		}
	}
	sequential := data.Sequences() != nil
	for _, y := range ys {
		for _, x := range xs {
			row := slices.Repeat([]float64{math.NaN()}, len(table.Features))
			copy(row[:len(names)], []float64{x, y})
			table.Rows = append(table.Rows, row)
			if sequential {
				table.Sequences = append(table.Sequences, strconv.Itoa(len(table.Rows)))
			}
		}
	}
	lattice, err := pukit.NewData(table)
	if err != nil {
		return nil, err
	}
	probabilities, err := model.Probabilities(lattice)
	return slices.Collect(slices.Chunk(probabilities, len(xs))), err
}
