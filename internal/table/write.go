package table

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/pukit-go/pukit/internal/atomicfile"
)

// WriteFile replaces path, in one step, by a table in the format that its name ends in. A further .gz compresses it.
func WriteFile(path string, columns []Column, best Best) error {
	name, zipped := strings.CutSuffix(strings.ToLower(path), ".gz")
	var write func(io.Writer) error
	switch extension := filepath.Ext(name); extension {
	case ".csv", ".txt", "":
		write = func(w io.Writer) error { return Write(w, columns, ',') }
	case ".tsv", ".tab":
		write = func(w io.Writer) error { return Write(w, columns, '\t') }
	case ".tex":
		write = func(w io.Writer) error { return latex.write(w, columns, best) }
	case ".md":
		write = func(w io.Writer) error { return markdown.write(w, columns, best) }
	default:
		return fmt.Errorf("cannot write %s: %s files are not written; end the name in .csv, .tsv, .tex or .md", path, extension)
	}
	if err := atomicfile.Write(path, func(w io.Writer) error {
		if !zipped {
			return write(w)
		}
		zipper := gzip.NewWriter(w)
		return cmp.Or(write(zipper), zipper.Close())
	}); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// Write writes at least one column as delimited text that keeps every digit and runs no formula.
func Write(w io.Writer, columns []Column, sep byte) error {
	buffered := bufio.NewWriter(w)
	var line []byte
	for i := -1; i < columns[0].Len(); i++ {
		line = line[:0]
		for _, c := range columns {
			switch {
			case i < 0:
				line = appendCell(line, guard(c.Name), sep)
			case c.Kind == Text:
				line = appendCell(line, guard(c.Texts[i]), sep)
			default:
				line = append(line, c.Cell(i)...)
			}
			line = append(line, sep)
		}
		if len(line) == len(columns) { // Readers drop a row with nothing in it.
			line = append([]byte("NaN"), line...)
		}
		line[len(line)-1] = '\n'
		if _, err := buffered.Write(line); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

// appendCell quotes every likely separator, since a spreadsheet that splits at another could find a formula there.
func appendCell(line []byte, cell string, sep byte) []byte {
	if !strings.ContainsAny(cell, "\",;|\t\r\n") && strings.IndexByte(cell, sep) < 0 {
		return append(line, cell...)
	}
	return append(append(append(line, '"'), strings.ReplaceAll(cell, `"`, `""`)...), '"')
}
