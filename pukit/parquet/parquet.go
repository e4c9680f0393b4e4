// Package parquet lets pukit.ReadFile read Parquet files. Import it for that effect alone:
//
//	import _ "github.com/pukit-go/pukit/pukit/parquet"
//
// Columns keep the types that the file gives them. Dates and timestamps become ISO 8601 text,
// and a field of a struct becomes a column named parent.field. Lists of numbers that are equally long,
// such as embeddings, become the columns name_1, name_2 and so on. Other lists, and maps, are refused.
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
	"github.com/pukit-go/pukit/internal/vec"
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
	unnamed := 0
	// The schema's nodes drop some logical types, such as 16-bit floats; the footer has them all.
	declared := slices.DeleteFunc(slices.Clone(file.Metadata().Schema[1:]), func(e format.SchemaElement) bool { return !e.Type.Valid })
	for _, path := range paths {
		name := strings.Join(path, ".")
		leaf, _ := file.Schema().Lookup(path...)
		reader := readerOf(leaf.Node.Type(), declared[leaf.ColumnIndex].LogicalType)
		if leaf.MaxRepetitionLevel > 0 {
			if leaf.MaxRepetitionLevel > 1 || reader.kind == table.Text || len(path) > 3 || slices.Contains(path[1:], "key_value") {
				return nil, fmt.Errorf("column %s holds lists or maps, and only lists of numbers are read; spread it over plain columns or drop it", table.Quote(path[0]))
			}
			vectors, err := reader.readVectors(file, leaf.ColumnIndex, table.Clean(path[0]), len(columns))
			if err != nil {
				return nil, fmt.Errorf("column %s: %w", table.Quote(path[0]), err)
			}
			columns = append(columns, vectors...)
			continue
		}
		column, err := readColumn(file, leaf.ColumnIndex, reader)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", table.Quote(name), err)
		}
		switch { // pandas' unnamed index is read as in a CSV file: row numbers are dropped, and dates or text come first
		case !strings.HasPrefix(name, "__index_level_"):
			column.Name = table.Clean(name)
			columns = append(columns, column)
		case column.Kind == table.Text:
			columns = slices.Insert(columns, unnamed, column)
			unnamed++
		}
	}
	columns = append(columns, namedRanges(file)...)
	if len(columns) == 0 || file.NumRows() == 0 {
		return nil, errors.New("the table has no rows or no columns; check how it was exported")
	}
	return o.Typed(columns)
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

// eachValue stops at the first error.
func eachValue(file *parquet.File, index int, visit func(parquet.Value) error) error {
	buffer := make([]parquet.Value, 1024)
	for _, group := range file.RowGroups() {
		values := parquet.NewColumnChunkValueReader(group.ColumnChunks()[index])
		for more := true; more; {
			n, err := values.ReadValues(buffer)
			if more = err == nil; more && n == 0 || !more && !errors.Is(err, io.EOF) {
				return damaged(errors.Join(cmp.Or(err, errRowCount), values.Close()))
			}
			for _, v := range buffer[:n] {
				if err := visit(v); err != nil {
					return errors.Join(err, values.Close())
				}
			}
		}
		if err := values.Close(); err != nil {
			return damaged(err)
		}
	}
	return nil
}

func (r valueReader) read(file *parquet.File, index int) (table.Column, error) {
	column := table.Column{Kind: r.kind}
	err := eachValue(file, index, func(v parquet.Value) error {
		if r.add(&column, v); int64(column.Len()) > file.NumRows() {
			return damaged(errRowCount)
		}
		return nil
	})
	if err == nil && int64(column.Len()) != file.NumRows() {
		err = damaged(errRowCount)
	}
	if r.isDate && err == nil {
		column.Texts = table.TidyDates(column.Texts)
	}
	return column, err
}

// readVectors spreads lists of numbers, all of one length, over the columns name_1, name_2 and so on. An empty or null list is missing throughout.
func (r valueReader) readVectors(file *parquet.File, index int, name string, before int) (columns []table.Column, err error) {
	vector, row := table.Column{}, 0
	finish := func() error {
		if row++; int64(row) > file.NumRows() {
			return damaged(errRowCount)
		}
		if vector.Len() == 1 && vector.Missing(0) {
			return nil
		}
		if columns == nil {
			columns = vec.Map(vec.Span(1, vector.Len()+1), func(j int) table.Column {
				return table.Column{Name: fmt.Sprint(name, "_", j), Numbers: slices.Repeat([]float64{math.NaN()}, int(file.NumRows()))}
			})
		}
		if vector.Len() != len(columns) {
			return fmt.Errorf("row %d holds %d numbers, and earlier rows %d; make the lists equally long, or drop the column", row, vector.Len(), len(columns))
		}
		for j, v := range vector.Numbers {
			columns[j].Numbers[row-1] = v
		}
		return nil
	}
	err = eachValue(file, index, func(v parquet.Value) (err error) {
		if v.RepetitionLevel() == 0 && vector.Len() > 0 {
			err, vector.Numbers = finish(), vector.Numbers[:0]
		}
		r.add(&vector, v)
		return cmp.Or(err, table.CheckSize(file.NumRows(), int64(before+vector.Len())))
	})
	if err == nil {
		err = finish()
	}
	if err == nil && int64(row) != file.NumRows() {
		err = damaged(errRowCount)
	}
	return columns, err
}
