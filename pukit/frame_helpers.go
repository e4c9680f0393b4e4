package pukit

import (
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/pukit-go/pukit/internal/frames"
	"github.com/pukit-go/pukit/internal/vec"
)

// A Condition is a test on one column, for [Filter]. Make it with [Where].
type Condition struct{ test frames.Condition }

// Where returns the condition that a column compares so with a value. The operators are
// ==, !=, <, <=, > and >=. Given several values, == means any of them and != none of them.
//
// A value is a number, a bool, a string, a [time.Time], or nil for a missing value.
// A missing cell passes only == nil, and != with values other than nil.
func Where(column, operator string, values ...any) Condition {
	return Condition{frames.Condition{Column: column, Operator: operator, Values: slices.Clone(values)}}
}

// Filter returns the rows that meet all the conditions. (gota's own Filter keeps
// those that meet any, and compares a column of integers with 1.5 as with 1.)
func Filter(frame dataframe.DataFrame, conditions ...Condition) (dataframe.DataFrame, error) {
	return frames.Filter(frame, vec.Map(conditions, func(c Condition) frames.Condition { return c.test })...)
}

// Summarize describes a numeric or boolean column within each group of rows that agree in the
// columns by. The result has those columns, then rows, missing, mean, sd, min, median and max.
//
// Groups come in the order of their first rows, and a missing key forms a group of its own.
// Missing values are counted and otherwise left out. sd divides by n−1.
func Summarize(frame dataframe.DataFrame, value string, by ...string) (dataframe.DataFrame, error) {
	return frames.Summarize(frame, value, by...)
}

// Pivot lays out results for reading: a row for each value of the column rows, a column for each
// value of the column columns, and in each cell the mean ± sd of value, as text. A lone
// result has no ±, and a pair that has none is missing. Use [Summarize] to compute further.
func Pivot(frame dataframe.DataFrame, value, rows, columns string) (dataframe.DataFrame, error) {
	return frames.Pivot(frame, value, rows, columns)
}
