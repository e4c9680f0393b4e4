// Package frames converts between gota frames and samples, once and with checks, and holds the helpers on frames.
package frames

import (
	"errors"
	"fmt"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/pukit-go/pukit/internal/table"
	"github.com/pukit-go/pukit/internal/vec"
)

// Check brings out the error that gota keeps inside a frame.
func Check(frame dataframe.DataFrame) error {
	if frame.Err != nil {
		return fmt.Errorf("pukit: the frame carries an error from an earlier step: %w", frame.Err)
	}
	if frame.Ncol() == 0 {
		return errors.New("pukit: the frame has no columns; read one with ReadFile")
	}
	return nil
}

// CheckRows is Check for a frame that must have rows.
func CheckRows(frame dataframe.DataFrame) error {
	if err := Check(frame); err != nil {
		return err
	}
	if frame.Nrow() == 0 {
		return errors.New("pukit: the frame has no rows; check the filters that made it")
	}
	return nil
}

// Failed also puts err inside the frame, where gota's own methods look for it.
func Failed(err error) (dataframe.DataFrame, error) {
	return dataframe.DataFrame{Err: err}, err
}

// Series makes a column with one value for each row.
func Series[Row any, V string | int | float64](name string, rows []Row, value func(Row) V) series.Series {
	values := make([]V, len(rows))
	for i, row := range rows {
		values[i] = value(row)
	}
	switch any(values).(type) {
	case []int:
		return series.New(values, series.Int, name)
	case []float64:
		return series.New(values, series.Float, name)
	}
	return series.New(values, series.String, name)
}

// FlagColumn makes a column of true and false.
func FlagColumn(name string, flags []bool) table.Column {
	return table.Column{Name: name, Kind: table.Bool, Numbers: vec.Indicator(flags)}
}

// WithColumns appends columns under names that the frame does not use.
func WithColumns(frame dataframe.DataFrame, added []table.Column) dataframe.DataFrame {
	names := table.UniqueNames(append(frame.Names(), source{columns: added}.names()...))
	for j := range added {
		added[j].Name = names[frame.Ncol()+j]
	}
	return frame.CBind(table.Frame(added...))
}

// findColumn is the one way in which a name given by the user finds its column.
func findColumn(names []string, name string) (int, error) {
	j := table.FindName(names, name)
	if j < 0 {
		return 0, fmt.Errorf("pukit: there is no column %q; the columns are %s", name, table.List(names))
	}
	return j, nil
}
