package frames

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/table"
	"github.com/pukit-go/pukit/internal/vec"
)

// numbers returns the named columns, which must hold numbers.
func numbers(frame dataframe.DataFrame, names []string) ([]table.Column, error) {
	if err := CheckRows(frame); err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("pukit: no column is named; name some of %s", table.List(frame.Names()))
	}
	columns := make([]table.Column, len(names))
	for j, name := range names {
		c, err := frameColumn(frame, name)
		if err != nil {
			return nil, err
		}
		if columns[j].Name = c.Name; c.Kind != table.Text {
			columns[j].Numbers = c.Numbers
			continue
		}
		q := table.ReadQuantities(c.Texts)
		if columns[j].Numbers = q.Values; len(q.Unread) > 0 {
			return nil, fmt.Errorf("pukit: %s; name columns of numbers or dates", c.Describe(q.Unread[0], sample.RowName(q.Unread[0])))
		}
	}
	return columns, nil
}

// Compute adds a column, or replaces one of that name.
func Compute(frame dataframe.DataFrame, name string, formula func([]float64) float64, names []string) (dataframe.DataFrame, error) {
	inputs, err := numbers(frame, names)
	if err == nil && (name == "" || formula == nil) {
		err = errors.New("pukit: Compute needs a name for the new column, and a function")
	}
	if err != nil {
		return Failed(err)
	}
	result, row := table.Column{Name: name, Numbers: make([]float64, frame.Nrow())}, make([]float64, len(inputs))
	for i := range result.Numbers {
		for j, c := range inputs {
			row[j] = c.Numbers[i]
		}
		result.Numbers[i] = formula(row)
	}
	return frame.Mutate(table.Frame(result).Col(name)), nil
}

// Within names the columns that divide and order the rows.
type Within struct{ Group, Time string }

// A Transform writes a result for each value of one group, in the order of time.
type Transform func(values, results []float64)

// Derive adds to the frame a transform of each named column, under its name and the suffix.
func (w Within) Derive(frame dataframe.DataFrame, names []string, suffix string, transform Transform) (dataframe.DataFrame, error) {
	columns, err := numbers(frame, names)
	if err != nil {
		return Failed(err)
	}
	groups, err := w.groups(frame)
	if err != nil {
		return Failed(err)
	}
	for j, c := range columns {
		columns[j] = table.Column{Name: c.Name + "_" + suffix, Numbers: make([]float64, c.Len())}
		for _, rows := range groups {
			results := slices.Repeat([]float64{math.NaN()}, len(rows))
			transform(vec.Pick(c.Numbers, rows), results)
			for t, row := range rows {
				columns[j].Numbers[row] = results[t]
			}
		}
	}
	return WithColumns(frame, columns), nil
}

func (w Within) groups(frame dataframe.DataFrame) ([][]int, error) {
	s, ids := source{locate: sample.RowName}, make([]string, frame.Nrow())
	var times []float64
	if w.Group != "" {
		c, err := frameColumn(frame, w.Group)
		if err == nil {
			ids, err = s.readSequences(c)
		}
		if err != nil {
			return nil, err
		}
	}
	if w.Time != "" {
		c, err := frameColumn(frame, w.Time)
		if err == nil {
			times, err = s.readTimes(c)
		}
		if err != nil {
			return nil, err
		}
	}
	return sample.GroupSequences(frame.Nrow(), ids, times), nil
}

// Lag gives the value that many rows before.
func Lag(rows int) Transform {
	return func(values, results []float64) { copy(results[min(rows, len(results)):], values) }
}

// Difference gives the change since that many rows before.
func Difference(rows int) Transform {
	return func(values, results []float64) {
		Lag(rows)(values, results)
		floats.SubTo(results, values, results)
	}
}

// Statistics are what [Rolling] can give.
var Statistics = map[string]func([]float64) float64{
	"mean": func(v []float64) float64 { return stat.Mean(v, nil) },
	"sd":   func(v []float64) float64 { return stat.StdDev(v, nil) },
	"min":  floats.Min, "max": floats.Max, "sum": floats.Sum,
}

// Rolling gives a statistic of the values that are present in each row and those just before it.
func Rolling(rows int, statistic func([]float64) float64) Transform {
	return func(values, results []float64) {
		var window []float64
		for t := range values {
			if window = slices.DeleteFunc(append(window[:0], values[max(t+1-rows, 0):t+1]...), math.IsNaN); len(window) > 0 {
				results[t] = statistic(window)
			}
		}
	}
}

// Standardize gives z-scores. Values that do not vary get 0.
func Standardize(values, results []float64) {
	mean, sd := meanAndSD(slices.DeleteFunc(slices.Clone(values), math.IsNaN))
	if !(sd > 1e-12*math.Abs(mean)) {
		sd = math.Inf(1)
	}
	for t, v := range values {
		results[t] = (v - mean) / sd
	}
}
