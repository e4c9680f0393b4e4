package frames

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/output"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/table"
)

// SheetOutput is how a sheet of checks is saved.
var SheetOutput = output.Table{What: "a sheet of rows to check", Marks: []string{rowColumn, answerColumn}, Lost: lostAnswers}

// OutputFor says how any frame is saved. Even a frame that is no sheet keeps the answers of one.
func OutputFor(frame dataframe.DataFrame) output.Table {
	if names := frame.Names(); table.FindName(names, ticketColumn) >= 0 && table.FindName(names, rowColumn) >= 0 && table.FindName(names, answerColumn) >= 0 {
		return SheetOutput
	}
	return output.Table{Lost: lostAnswers}
}

// ReadSheetFile reads a sheet however it was saved, with the user's own columns as they are written.
func ReadSheetFile(path string) (dataframe.DataFrame, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return Failed(fmt.Errorf("pukit: there is no sheet %s; give the path of the sheet that holds your answers", path))
	}
	r := table.Request{Options: table.Options{Decimal: "."}, Others: table.Spelling}
	r.Want(table.Values, rowColumn, answerColumn, ticketColumn)
	read, err := r.Read(path)
	if err != nil {
		return Failed(fmt.Errorf("pukit: %w", err))
	}
	for j, c := range read.Columns {
		read.Columns[j] = c.AsWritten()
	}
	return table.Frame(read.Columns...), nil
}

// ReadSheetFiles reads each of some sheets.
func ReadSheetFiles(paths []string) (sheets []dataframe.DataFrame, err error) {
	for _, path := range paths {
		sheet, err := ReadSheetFile(path)
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, sheet)
	}
	return sheets, nil
}

// HoldsAnswers reports whether a file is a sheet with an answer.
func HoldsAnswers(path string) bool {
	sheet, err := ReadSheetFile(path)
	return err == nil && lostAnswers(table.ColumnsOf(sheet), nil) != nil
}

// named finds a column of a sheet. One that is absent is blank.
func named(columns []table.Column, name string) table.Column {
	if j := table.FindName(table.NamesOf(columns), name); j >= 0 {
		return columns[j]
	}
	if len(columns) == 0 {
		return table.Column{}
	}
	return table.Blank(name, columns[0].Len())
}

// linesOf finds the line of a sheet for each row of the data.
func linesOf(sheet []table.Column) map[string]int {
	lines := map[string]int{}
	for line, row := range named(sheet, rowColumn).Cells() {
		lines[table.Key(row)] = line
	}
	return lines
}

// lostAnswers counts the answers of the old sheet that the next one lacks.
func lostAnswers(old, next []table.Column) error {
	rows, answers, tickets := named(old, rowColumn), named(old, answerColumn), named(old, ticketColumn)
	lines, nextAnswers, nextTickets := linesOf(next), named(next, answerColumn), named(next, ticketColumn)
	lost := 0
	for i := range rows.Len() {
		if rows.Missing(i) || slices.Contains([]string{"", skipWord}, table.Key(answers.Cell(i))) {
			continue
		}
		line, kept := lines[table.Key(rows.Cell(i))]
		if !kept || table.Key(nextAnswers.Cell(line)) == "" || !table.IsMissing(tickets.Cell(i)) && tickets.Cell(i) != nextTickets.Cell(line) {
			lost++
		}
	}
	if lost > 0 {
		return fmt.Errorf("it holds %s, which would be lost (--checked reads them)", display.Plural(lost, "answer"))
	}
	return nil
}

// withNotes returns a sheet that has grown, with all that the user wrote into the earlier ones: added columns, and changed cells.
func withNotes(sheet dataframe.DataFrame, earlier []dataframe.DataFrame) dataframe.DataFrame {
	columns := table.ColumnsOf(sheet)
	lines, own := linesOf(columns), len(columns)
	for _, frame := range earlier {
		old := table.ColumnsOf(frame)
		rows := named(old, rowColumn)
		for _, c := range old {
			if table.FindName([]string{rowColumn, answerColumn, ticketColumn}, c.Name) >= 0 {
				continue
			}
			j := table.FindName(table.NamesOf(columns), c.Name)
			if j < 0 {
				j, columns = len(columns), append(columns, table.Blank(c.Name, sheet.Nrow()))
			}
			cells, changed := slices.Clone(columns[j].Cells()), false
			for i, note := range c.Cells() {
				line, kept := lines[table.Key(rows.Cell(i))]
				if !kept || note == "" || note == cells[line] || j < own && table.Key(note) == table.Key(cells[line]) {
					continue
				}
				if j >= own { // Two sheets may both have a note on the row.
					note = strings.TrimSpace(cells[line] + "\n" + note)
				}
				cells[line], changed = note, true
			}
			if changed {
				columns[j] = table.Column{Name: columns[j].Name, Kind: table.Text, Texts: cells}
			}
		}
	}
	return table.Frame(columns...)
}

// Listed returns the sheets' own entries, one for each row, without those of the data's record.
func Listed(data *sample.Sample, sheets []dataframe.DataFrame) ([]sample.Entry, error) {
	bare := *data
	bare.Entries, bare.Checks = nil, nil
	listed, err := WithSheets(&bare, sheets...)
	if err != nil {
		return nil, err
	}
	return listed.Entries, nil
}

// Grown returns the earlier sheets as one, with new entries at its end. A new entry takes the place of an unanswered line for its row.
func Grown(shown []table.Column, data *sample.Sample, earlier []dataframe.DataFrame, added []sample.Entry) (dataframe.DataFrame, error) {
	listed, err := Listed(data, earlier)
	if err != nil {
		return Failed(err)
	}
	again := map[int]bool{}
	for _, e := range added {
		again[e.Row] = true
	}
	entries := append(slices.DeleteFunc(listed, func(e sample.Entry) bool { return again[e.Row] }), added...)
	return withNotes(Sheet(shown, data, entries), earlier), nil
}

// SaveAnswers writes answers into the sheet in a file, and changes nothing else there. A pending entry takes its row's answer back.
func SaveAnswers(path string, answers ...sample.Entry) error {
	sheet, err := ReadSheetFile(path)
	if err != nil {
		return err
	}
	columns := table.ColumnsOf(sheet)
	j, lines := table.FindName(sheet.Names(), answerColumn), linesOf(columns)
	cells := slices.Clone(named(columns, answerColumn).Cells())
	for _, e := range answers {
		line, listed := lines[fmt.Sprint(e.Row+1)]
		if !listed || j < 0 {
			return fmt.Errorf("pukit: %s is not on the sheet %s; answer the rows that Next or Sample gave", sample.RowName(e.Row), path)
		}
		cells[line] = answerText(e)
	}
	columns[j] = table.Column{Name: columns[j].Name, Kind: table.Text, Texts: cells}
	if err := (output.Table{}).Write(path, columns); err != nil {
		return fmt.Errorf("pukit: %w", err)
	}
	return nil
}
