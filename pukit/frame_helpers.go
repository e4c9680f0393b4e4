package pukit

import (
	"fmt"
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

// Compute returns the frame with a column that a function computes from others, which it gets in the order given.
// A missing value is NaN, and a date is a number of days. A column of that name is replaced.
//
//	pukit.Compute(frame, "bmi", func(x []float64) float64 { return x[0] / (x[1] * x[1]) }, "kg", "m")
func Compute(frame dataframe.DataFrame, name string, formula func(x []float64) float64, columns ...string) (dataframe.DataFrame, error) {
	return frames.Compute(frame, name, formula, columns)
}

// Join adds to each row of left the other columns of the row of right that has the same keys, or missing values if there is none.
// Left keeps its rows and their order, so right may hold each key only once. It takes linear time.
func Join(left, right dataframe.DataFrame, keys ...string) (dataframe.DataFrame, error) {
	return frames.Join(left, right, keys)
}

// Within derives columns within each group or sequence of a frame. Its methods return the frame, in its own order, with a new column for each that is named.
type Within struct {
	Group string // the column that divides the rows; empty means that they are one group
	Time  string // the column that orders each group; empty means the order of the rows
}

// Lag adds name_lagN, the value that many rows earlier.
func (w Within) Lag(frame dataframe.DataFrame, rows int, columns ...string) (dataframe.DataFrame, error) {
	return w.fromPast(frame, columns, "lag", rows, frames.Lag(rows))
}

// Difference adds name_diffN, the change since that many rows earlier.
func (w Within) Difference(frame dataframe.DataFrame, rows int, columns ...string) (dataframe.DataFrame, error) {
	return w.fromPast(frame, columns, "diff", rows, frames.Difference(rows))
}

// Rolling adds a statistic of the last rows, up to and including each: "mean", "sd", "min", "max" or "sum". The column is name_meanN or the like.
// Missing values are left out, and the first rows use as many as there are.
func (w Within) Rolling(frame dataframe.DataFrame, rows int, statistic string, columns ...string) (dataframe.DataFrame, error) {
	if frames.Statistics[statistic] == nil {
		return frames.Failed(fmt.Errorf("pukit: the statistic is %q; use mean, sd, min, max or sum", statistic))
	}
	return w.fromPast(frame, columns, statistic, rows, frames.Rolling(rows, frames.Statistics[statistic]))
}

// Standardize adds name_z, the distance from the group's mean in its standard deviations. It reads the whole group, later rows included.
func (w Within) Standardize(frame dataframe.DataFrame, columns ...string) (dataframe.DataFrame, error) {
	return frames.Within(w).Derive(frame, columns, "z", frames.Standardize)
}

func (w Within) fromPast(frame dataframe.DataFrame, columns []string, kind string, rows int, transform frames.Transform) (dataframe.DataFrame, error) {
	if rows < 1 {
		return frames.Failed(fmt.Errorf("pukit: the number of rows is %d; give 1 or more, since a feature may read only the past", rows))
	}
	return frames.Within(w).Derive(frame, columns, fmt.Sprint(kind, rows), transform)
}
