package plots

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/chart"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/pukit"
)

func checkData(data *pukit.Data) error {
	if data == nil || data.Rows() == 0 {
		return errors.New("the data is empty; make it with pukit.FromFrame or pukit.NewData")
	}
	return nil
}

// A kind is the rows that share a label and, where it is known, a class.
type kind struct {
	name  string
	style chart.Style
	rows  []int
}

// kindsOf returns the kinds that have rows, the labeled last so that they are drawn on top.
func kindsOf(data *pukit.Data) []kind {
	const unlabeled, negative, hidden, labeled = 0, 1, 2, 3
	kinds := []kind{
		unlabeled: {name: "unlabeled", style: chart.Unlabeled},
		negative:  {name: "negative", style: chart.Negative},
		hidden:    {name: "unlabeled positive", style: chart.UnlabeledPositive},
		labeled:   {name: "labeled positive", style: chart.Labeled},
	}
	classes := data.Classes()
	for row, isLabeled := range data.Labels() {
		k := negative
		switch {
		case isLabeled:
			k = labeled
		case classes == nil:
			k = unlabeled
		case classes[row]:
			k = hidden
		}
		kinds[k].rows = append(kinds[k].rows, row)
	}
	return slices.DeleteFunc(kinds, func(k kind) bool { return len(k.rows) == 0 })
}

func pointsByKind(data *pukit.Data, x, y []float64) (groups []chart.Points) {
	for _, k := range kindsOf(data) {
		groups = append(groups, chart.Points{Name: k.name, X: vec.Pick(x, k.rows), Y: vec.Pick(y, k.rows), Style: k.style})
	}
	return groups
}

func samplesByKind(data *pukit.Data, values []float64) (samples []chart.Sample) {
	for _, k := range kindsOf(data) {
		samples = append(samples, chart.Sample{Name: k.name, Values: vec.Pick(values, k.rows), Style: k.style})
	}
	return samples
}

// numericFeatures returns the named features, or with no names all that hold numbers.
func numericFeatures(data *pukit.Data, named []string) (names []string, columns [][]float64, err error) {
	if err := checkData(data); err != nil {
		return nil, nil, err
	}
	candidates := named
	if len(named) == 0 {
		candidates = data.Features()
	}
	for _, name := range candidates {
		values, err := data.Values(name)
		if err == nil {
			names, columns = append(names, name), append(columns, values)
		} else if len(named) > 0 {
			return nil, nil, err
		}
	}
	if len(names) == 0 {
		return nil, nil, fmt.Errorf("no feature holds numbers; the features are %s", listOf(data.Features()))
	}
	return names, columns, nil
}

// Scatter draws the rows, coloured by label and, where it is known, by class.
// It uses the named features, or else all that hold numbers: one as histograms,
// two as they are, and more by their first two principal components.
func Scatter(data *pukit.Data, features ...string) *Figure {
	names, columns, err := numericFeatures(data, features)
	if err != nil {
		return failed(err)
	}
	if len(names) == 1 {
		return &Figure{chart: chart.Histogram{X: chart.Axis{Label: names[0]}, Samples: samplesByKind(data, columns[0])}.Figure()}
	}
	count := len(names)
	if count > 2 {
		if names, columns, err = principalComponents(columns); err != nil {
			return failed(err)
		}
	}
	f := chart.Scatter{X: chart.Axis{Label: names[0]}, Y: chart.Axis{Label: names[1]}, Groups: pointsByKind(data, columns[0], columns[1])}.Figure()
	if count > 2 {
		f.Note("Principal components of %d standardized features.", count)
	}
	return &Figure{chart: f}
}

// principalComponents standardizes the columns in place, with missing values at
// the mean, and projects them on two directions found from evenly spaced rows.
func principalComponents(columns [][]float64) (names []string, components [][]float64, err error) {
	rows := len(columns[0])
	sample := mat.NewDense(min(rows, max(200, 200_000/len(columns))), len(columns), nil)
	sampled, _ := sample.Dims()
	for j, column := range columns {
		mean, deviation := stat.MeanStdDev(finiteOf(column), nil)
		for i, v := range column {
			if column[i] = (v - mean) / deviation; !numeric.Finite(column[i]) {
				column[i] = 0
			}
		}
		for i := range sampled {
			sample.Set(i, j, column[i*rows/sampled])
		}
	}
	var analysis stat.PC
	if rows < 2 || !analysis.PrincipalComponents(sample, nil) {
		return nil, nil, errors.New("the data has no principal components; name one or two features to draw")
	}
	var directions mat.Dense
	analysis.VectorsTo(&directions)
	for k := range 2 {
		component := make([]float64, rows)
		for j, column := range columns {
			floats.AddScaled(component, directions.At(j, k), column)
		}
		names, components = append(names, fmt.Sprintf("component %d", k+1)), append(components, component)
	}
	return names, components, nil
}

// LabelRuns draws how long the unbroken runs of labeled rows in the sequences are.
func LabelRuns(data *pukit.Data) *Figure {
	if err := checkData(data); err != nil {
		return failed(err)
	}
	sequences, labels := data.Sequences(), data.Labels()
	if sequences == nil {
		return failed(errNoSequences)
	}
	var lengths []float64
	for _, rows := range sequences {
		for i, row := range rows {
			if labels[row] && (i == 0 || !labels[rows[i-1]]) {
				lengths = append(lengths, 0)
			}
			if labels[row] {
				lengths[len(lengths)-1]++
			}
		}
	}
	if lengths == nil {
		return failf("no row is labeled, so there are no runs to draw")
	}
	mean := stat.Mean(lengths, nil)
	return &Figure{chart: chart.Histogram{
		Title: "Runs of labels", X: chart.Axis{Label: "length of the run, in rows"}, Noun: "runs",
		Samples: []chart.Sample{{Values: lengths, Style: chart.UnlabeledPositive}},
		Marks:   []chart.Mark{{Name: "mean", Value: mean}},
	}.Figure()}
}

var errNoSequences = errors.New("the data is a plain table; give it a Sequence or Time column")
