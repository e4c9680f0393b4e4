package model

import (
	"cmp"
	"slices"

	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/table"
	"github.com/pukit-go/pukit/internal/vec"
)

// Verdicts are what a list says of each row. A checked row's class and posterior are its answer.
type Verdicts struct {
	Data                      *sample.Sample // with all the answers that are known
	Probabilities, Posteriors []float64
	Classes                   []bool
}

// Judge puts the answers in, given the model's probabilities for the data.
func (m *Model) Judge(data *sample.Sample, probabilities []float64) Verdicts {
	v := Verdicts{Probabilities: probabilities}
	v.Data, v.Classes, v.Posteriors = m.WithAnswers(data), m.Calls(v.Probabilities), slices.Clone(m.PosteriorsOn(data, v.Probabilities))
	for _, row := range v.Data.CheckedRows() {
		if v.Classes[row], v.Posteriors[row] = v.Data.Checks[row].Positive, 0; v.Classes[row] {
			v.Posteriors[row] = 1
		}
	}
	return v
}

// Ranked lists the rows that pass, the likeliest first.
func (v Verdicts) Ranked(pass func(row int) bool) []int {
	rows := slices.DeleteFunc(vec.Span(0, v.Data.Rows()), func(row int) bool { return !pass(row) })
	slices.SortStableFunc(rows, func(a, b int) int {
		return cmp.Or(cmp.Compare(v.Posteriors[b], v.Posteriors[a]), cmp.Compare(v.Probabilities[b], v.Probabilities[a]))
	})
	return rows
}

// Marks returns the column that holds each checked row's answer, or nothing if no row was checked.
func (v Verdicts) Marks() []table.Column {
	if len(v.Data.CheckedRows()) == 0 {
		return nil
	}
	marks := table.Blank("checked", v.Data.Rows())
	for _, row := range v.Data.CheckedRows() {
		marks.Numbers[row] = v.Posteriors[row]
	}
	return []table.Column{marks}
}
