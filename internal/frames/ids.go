package frames

import (
	"fmt"

	"github.com/pukit-go/pukit/internal/table"
	"github.com/pukit-go/pukit/internal/vec"
)

// ReadIDs reads a bare list of ids, or the named column of a table.
func ReadIDs(path, column, encoding string) ([]string, error) {
	request := AsWritten(table.Options{Encoding: encoding, Header: -1})
	whole := request
	whole.Separator = "tab" // since a picture's name may hold a comma
	if lines, err := whole.Read(path); err == nil && len(lines.Columns) == 1 && table.IsImageName(lines.Columns[0].Cell(0)) {
		return lines.Columns[0].Cells(), nil
	}
	read, err := request.Read(path)
	if err != nil {
		return nil, err
	}
	columns := vec.Map(read.Columns, table.Column.AsWritten)
	if j := table.FindName(table.NamesOf(columns), column); j >= 0 { // The format has names of its own.
		return columns[j].Cells(), nil
	}
	j := table.FindName(vec.Map(columns, func(c table.Column) string { return c.Cell(0) }), column)
	switch {
	case j >= 0:
		return columns[j].Cells()[1:], nil
	case len(columns) > 1:
		return nil, fmt.Errorf("%s has %d columns, and none is named %q; give a bare list of ids, or a CSV file with that column", path, len(columns), column)
	}
	return columns[0].Cells(), nil
}
