// Package parquet lets pukit.ReadFile read Parquet files. Import it for that effect alone:
//
//	import _ "github.com/pukit-go/pukit/pukit/parquet"
//
// Columns keep the types that the file gives them. Dates and timestamps become ISO 8601 text,
// and a field of a struct becomes a column named parent.field. Lists and maps are refused.
// The package stands apart because it adds to the build time of every cell that imports it.
package parquet

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/pukit-go/pukit/internal/table"
)

func init() { table.Parquet.Parse = parse }

func parse(content []byte, o table.Options) ([]table.Column, error) {
	file, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damaged(err)
	}
	paths := file.Schema().Columns()
	if err := checkSize(file, len(paths)); err != nil {
		return nil, err
	}
	var columns []table.Column
	var names []string
	unnamed := 0
	// The schema's nodes drop some logical types, such as 16-bit floats; the footer has them all.
	declared := slices.DeleteFunc(slices.Clone(file.Metadata().Schema[1:]), func(e format.SchemaElement) bool { return !e.Type.Valid })
	for _, path := range paths {
		name := strings.Join(path, ".")
		leaf, _ := file.Schema().Lookup(path...)
		if leaf.MaxRepetitionLevel > 0 {
			return nil, fmt.Errorf("column %s holds lists or maps; spread it over plain columns or drop it", table.Quote(path[0]))
		}
		column, err := readColumn(file, leaf.ColumnIndex, readerOf(leaf.Node.Type(), declared[leaf.ColumnIndex].LogicalType))
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", table.Quote(name), err)
		}
		switch { // pandas' unnamed index is read as in a CSV file: row numbers are dropped, and dates or text come first
		case !strings.HasPrefix(name, "__index_level_"):
			columns, names = append(columns, column), append(names, table.Clean(name))
		case column.Kind == table.Text:
			columns, names = slices.Insert(columns, unnamed, column), slices.Insert(names, unnamed, "")
			unnamed++
		}
	}
	for _, index := range namedRanges(file) {
		columns, names = append(columns, index), append(names, index.Name)
	}
	if len(columns) == 0 || file.NumRows() == 0 {
		return nil, errors.New("the table has no rows or no columns; check how it was exported")
	}
	names = table.UniqueNames(names)
	for j, c := range columns {
		if slices.Contains(o.Text, names[j]) {
			columns[j] = table.Column{Kind: table.Text, Texts: c.Cells()}
		}
		columns[j].Name = names[j]
	}
	return columns, o.CheckText(names)
}

// namedRanges restores an index of evenly spaced numbers, which pandas keeps only in the file's metadata.
func namedRanges(file *parquet.File) (columns []table.Column) {
	var pandas struct {
		Indexes []struct {
			Kind, Name        string
			Start, Stop, Step float64
		} `json:"index_columns"`
	}
	metadata, _ := file.Lookup("pandas")
	_ = json.Unmarshal([]byte(metadata), &pandas) // other indexes are mere names, which it skips
	for _, index := range pandas.Indexes {
		// A file that was filtered since keeps a range that no longer fits its rows.
		if index.Kind == "range" && index.Name != "" && math.Ceil((index.Stop-index.Start)/index.Step) == float64(file.NumRows()) {
			column := table.Column{Name: table.Clean(index.Name), Numbers: make([]float64, file.NumRows())}
			for row := range column.Numbers {
				column.Numbers[row] = index.Start + float64(row)*index.Step
			}
			columns = append(columns, column)
		}
	}
	return columns
}

func damaged(err error) error {
	return fmt.Errorf("the Parquet file is damaged or cut short (%w); export it again", err)
}

// checkSize goes by the footer, before anything is decompressed.
func checkSize(file *parquet.File, columns int) error {
	var size int64
	for _, group := range file.Metadata().RowGroups {
		for _, chunk := range group.Columns {
			if size += min(max(chunk.MetaData.TotalUncompressedSize, 0), table.MaxBytes+1); size > table.MaxBytes {
				return table.ErrTooLarge
			}
		}
	}
	return table.CheckSize(file.NumRows(), int64(columns))
}

var errRowCount = errors.New("its rows do not add up to the number in its footer")

func readColumn(file *parquet.File, index int, reader valueReader) (table.Column, error) {
	column, err := reader.read(file, index)
	if err == nil && reader.digits != nil && slices.ContainsFunc(column.Numbers, func(v float64) bool { return math.Abs(v) >= 1<<53 }) {
		// Long ids would merge as floats.
		return valueReader{kind: table.Text, text: reader.digits}.read(file, index)
	}
	if err == nil && column.Empty() { // as in a CSV file
		column = table.Column{Numbers: slices.Repeat([]float64{math.NaN()}, column.Len())}
	}
	return column, err
}

func (r valueReader) read(file *parquet.File, index int) (table.Column, error) {
	column := table.Column{Kind: r.kind}
	buffer := make([]parquet.Value, 1024)
	for _, group := range file.RowGroups() {
		values := parquet.NewColumnChunkValueReader(group.ColumnChunks()[index])
		var err error
		for err == nil {
			var n int
			n, err = values.ReadValues(buffer)
			for _, v := range buffer[:n] {
				r.add(&column, v)
			}
			if int64(column.Len()) > file.NumRows() || n == 0 && err == nil {
				err = errRowCount
			}
		}
		if closeErr := values.Close(); !errors.Is(err, io.EOF) || closeErr != nil {
			return column, damaged(cmp.Or(closeErr, err))
		}
	}
	if int64(column.Len()) != file.NumRows() {
		return column, damaged(errRowCount)
	}
	if r.isDate {
		column.Texts = table.TidyDates(column.Texts)
	}
	return column, nil
}
