package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/model"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/table"
	"github.com/pukit-go/pukit/internal/vec"
)

// holding scores the encoded rows with the model's column j held at the same inputs in every row.
func holding(m *model.Model, encoded *sample.Sample, j int, inputs []float64) ([]float64, error) {
	held, from := *encoded, m.Encoding[:j].Width()
	held.Features = slices.Clone(encoded.Features)
	for k, input := range inputs {
		held.Features[from+k].Values = slices.Repeat([]float64{input}, encoded.Rows())
	}
	return model.Score(m.Scorer, &held)
}

// A Reason is a feature that raises a row's probability.
type Reason struct {
	Row                  int
	Feature, Value       string
	Probability, Without float64
}

// Reasons gives, for each row, the few features whose loss would lower its probability most.
func Reasons(m *model.Model, data *sample.Sample, rows []int) ([]Reason, error) {
	const most = 3
	if len(rows) == 0 {
		return nil, nil
	}
	needed := slices.Clone(rows)
	for _, sequence := range data.Sequences {
		if slices.ContainsFunc(sequence, func(row int) bool { return slices.Contains(rows, row) }) {
			needed = append(needed, sequence...)
		}
	}
	needed = slices.Compact(slices.Sorted(slices.Values(needed)))
	encoded, err := m.Encoding.Apply(data.Subset(needed))
	if err != nil {
		return nil, err
	}
	intact, err := model.Score(m.Scorer, encoded)
	if err != nil {
		return nil, err
	}
	reasons := make([][]Reason, len(rows))
	for j, column := range m.Encoding {
		usual := []float64{column.Fill}
		if column.Category {
			usual = column.Shares
		}
		without, err := holding(m, encoded, j, usual)
		if err != nil {
			return nil, err
		}
		for i, row := range rows {
			if at, _ := slices.BinarySearch(needed, row); without[at] < intact[at] {
				reasons[i] = append(reasons[i], Reason{row, column.Name, valueOf(column, encoded.Features[m.Encoding[:j].Width():], at), intact[at], without[at]})
			}
		}
	}
	for i, found := range reasons {
		slices.SortStableFunc(found, func(a, b Reason) int { return cmp.Compare(a.Without, b.Without) })
		reasons[i] = found[:min(most, len(found))]
	}
	return slices.Concat(reasons...), nil
}

func valueOf(column sample.EncodedColumn, inputs []sample.Feature, row int) string {
	if !column.Category {
		return table.FormatNumber(inputs[0].Values[row])
	}
	for k, level := range column.Levels {
		if inputs[k].Values[row] == 1 {
			return level
		}
	}
	return ""
}

// A Response is the mean probability when one feature is held at a number, or at a category's level.
type Response struct {
	Feature, Level     string
	Value, Probability float64
}

// PartialDependence averages over the population, and holds a number at its quantiles, so that no curve runs beyond the data.
func PartialDependence(m *model.Model, data *sample.Sample, features []string) (responses []Response, err error) {
	const mostRows, steps = 1000, 24
	if model.FactsOf(m.Scorer).ReadsPast {
		return nil, fmt.Errorf("%s reads each row's past, which a feature held still would erase; use Importance, or a Timeline with Sensors", m.Method)
	}
	population := vec.Span(0, data.Rows())
	if _, unlabeled := data.RowsByLabel(); data.CaseControl && len(unlabeled) > 0 {
		population = unlabeled
	}
	sample.Rand(0, "partial dependence").Shuffle(len(population), func(a, b int) { population[a], population[b] = population[b], population[a] })
	encoded, err := m.Encoding.Apply(data.AsTable().Subset(population[:min(mostRows, len(population))]))
	if err != nil {
		return nil, err
	}
	names := vec.Map(m.Encoding, func(c sample.EncodedColumn) string { return c.Name })
	if len(features) == 0 {
		features = names
	}
	for _, name := range features {
		j := table.FindName(names, name)
		if j < 0 {
			return nil, fmt.Errorf("the model has no feature %s; name some of %s", table.Quote(name), table.List(names))
		}
		add := func(r Response, inputs []float64) {
			if err == nil {
				var probabilities []float64
				if probabilities, err = holding(m, encoded, j, inputs); err == nil {
					r.Feature, r.Probability = names[j], stat.Mean(probabilities, nil)
					responses = append(responses, r)
				}
			}
		}
		if column := m.Encoding[j]; column.Category {
			for _, level := range column.Levels {
				add(Response{Level: level, Value: math.NaN()}, vec.Indicator(vec.Map(column.Levels, func(l string) bool { return l == level })))
			}
			continue
		}
		sorted := slices.Sorted(slices.Values(encoded.Features[m.Encoding[:j].Width()].Values))
		quantiles := vec.Map(floats.Span(make([]float64, steps), 0.01, 0.99), func(p float64) float64 { return stat.Quantile(p, stat.Empirical, sorted, nil) })
		for _, value := range slices.Compact(quantiles) {
			add(Response{Value: value}, []float64{value})
		}
	}
	return responses, err
}
