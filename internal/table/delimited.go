package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pukit-go/pukit/internal/parallel"
)

// parseText returns the columns of a CSV file or one of its kin.
func parseText(text string, o Options) ([]Column, error) {
	lines := strings.Count(text, "\n") + 1
	skip := o.skipped(lines)
	sep := o.separator()
	if declared := declaredSeparator(text); declared != 0 {
		sep, skip[1] = cmp.Or(sep, declared), true
	}
	if sep == 0 {
		var err error
		if sep, err = detectSeparator(text, skip); err != nil {
			return nil, err
		}
	}
	if lines > MaxRows+sampleRows { // Count first: the records alone would take gigabytes.
		rows := int64(-sampleRows)
		err := eachRecord(text, sep, skip, MaxRows+sampleRows+1, func(record) { rows++ })
		if err := cmp.Or(err, CheckSize(rows, 1)); err != nil {
			return nil, err
		}
	}
	records, err := splitRecords(text, sep, skip, MaxRows+sampleRows)
	if err != nil {
		return nil, err
	}
	return parseRecords(records, sep, skip, o)
}

// FromCells returns the columns of a sheet, read by the same rules as a CSV file.
func FromCells(rows [][]string, o Options) ([]Column, error) {
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	if err := CheckSize(int64(len(rows)), int64(width)); err != nil {
		return nil, err
	}
	skip := o.skipped(len(rows))
	var records []record
	var line []byte
	for i, row := range rows {
		line = line[:0]
		for _, cell := range row {
			line = append(appendCell(line, cell, ','), ',')
		}
		if text := string(line) + strings.Repeat(",", width-len(row)); !skip[i+1] && !blank(text, ',') {
			records = append(records, record{i + 1, text[:len(text)-1]})
		}
	}
	return parseRecords(records, ',', skip, o)
}

// skipped returns the lines to pass over in a file of so many lines.
func (o Options) skipped(lines int) map[int]bool {
	skip := map[int]bool{}
	for _, line := range o.Skip {
		skip[line] = true
	}
	for line := 1; line < o.Header && line <= lines; line++ {
		skip[line] = true
	}
	return skip
}

func parseRecords(records []record, sep byte, skip map[int]bool, o Options) ([]Column, error) {
	if len(records) == 0 && o.Header > 0 {
		return nil, fmt.Errorf("%s is %d, but the file ends before that line", Option("Header"), o.Header)
	}
	if len(records) == 0 {
		return nil, errEmpty
	}
	written, rows, err := splitHeader(records, sep, o)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("there are no rows below the column names (%s); check that the file was saved in full", List(written))
	}
	if len(written) == 1 {
		rows = withBlankRows(rows, skip)
	}
	if err := CheckSize(int64(len(rows)), int64(len(written))); err != nil {
		return nil, err
	}
	b := body{rows: rows, sep: sep, names: UniqueNames(written), needed: len(written)}
	for b.needed > 0 && written[b.needed-1] == "" {
		b.needed--
	}
	if err := o.CheckText(b.names); err != nil {
		return nil, err
	}
	columns, err := b.columns(o)
	if err != nil {
		return nil, err
	}
	if err := b.checkMargins(columns, o); err != nil {
		return nil, err
	}
	if columns = dropNameless(columns, written); len(columns) == 0 {
		return nil, errors.New("no column has both a name and values; check that the file is a table")
	}
	return columns, nil
}

// withBlankRows puts back the blank lines between the rows of a lone column, where they are missing values.
func withBlankRows(rows []record, skip map[int]bool) []record {
	var all []record
	next := rows[0].line
	for _, r := range rows {
		for ; next < r.line && len(all) <= MaxRows; next++ {
			if !skip[next] {
				all = append(all, record{line: next})
			}
		}
		all = append(all, r)
		next = r.line + 1 + strings.Count(r.text, "\n")
	}
	return all
}

// body is the part of a file below its header.
type body struct {
	rows   []record
	sep    byte
	names  []string
	needed int // cells that each row must have: up to the last named column
}

// chunkRows is how many rows one goroutine takes at a time.
const chunkRows = 2048

func (b body) chunks() int { return (len(b.rows) + chunkRows - 1) / chunkRows }

// columns reads plain numbers in one fast pass, and then looks again, with
// more care, at the columns that hold anything else.
func (b body) columns(o Options) ([]Column, error) {
	columns := make([]Column, len(b.names))
	start := make([]traits, len(b.names))
	for j, name := range b.names {
		columns[j] = Column{Name: name, Numbers: make([]float64, len(b.rows))}
		if slices.Contains(o.Text, name) {
			start[j] = notPlain
		}
	}
	found := make([][]traits, b.chunks())
	errs := make([]error, b.chunks())
	parallel.For(b.chunks(), func(chunk int) {
		found[chunk] = slices.Clone(start)
		for i := chunk * chunkRows; i < min((chunk+1)*chunkRows, len(b.rows)) && errs[chunk] == nil; i++ {
			errs[chunk] = b.scanRow(i, columns, found[chunk])
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	var habits conventions
	var unsettled []*draft
	drafts := make([]*draft, len(columns))
	for j := range columns {
		var t traits
		for _, chunk := range found {
			t |= chunk[j]
		}
		if t.settled() {
			habits.point = habits.point || t&fractional != 0
			continue
		}
		columns[j] = Column{Name: b.names[j], Kind: Text, Texts: make([]string, len(b.rows))}
		drafts[j] = &draft{Column: &columns[j], quoted: make([]bool, len(b.rows)), keepText: start[j] == notPlain}
		unsettled = append(unsettled, drafts[j])
	}
	if len(unsettled) == 0 {
		return columns, nil
	}
	parallel.For(b.chunks(), func(chunk int) {
		for i := chunk * chunkRows; i < min((chunk+1)*chunkRows, len(b.rows)); i++ {
			b.collectRow(i, drafts)
		}
	})
	return columns, b.settle(unsettled, habits, o)
}

// scanRow stores the plain numbers of row i and notes what else each column holds.
func (b body) scanRow(i int, columns []Column, found []traits) error {
	text := b.rows[i].text
	j := 0
	for at := 0; at <= len(text); j++ {
		if j < len(columns) && found[j]&notPlain == 0 {
			if v, n, t := scanNumber(text[at:]); n > 0 && (at+n == len(text) || text[at+n] == b.sep) {
				columns[j].Numbers[i] = v
				found[j] |= t
				at += n + 1
				continue
			}
		}
		c := cutCell(text[at:], b.sep)
		at += c.length + 1
		switch {
		case j >= len(columns):
			if c.value() != "" {
				return b.errWidth(i)
			}
		case found[j]&notPlain == 0:
			v, t := plainCell(c.value())
			columns[j].Numbers[i] = v
			found[j] |= t
		}
	}
	if j < b.needed {
		return b.errWidth(i)
	}
	for ; j < len(columns); j++ {
		columns[j].Numbers[i] = math.NaN()
	}
	return nil
}

func (b body) collectRow(i int, drafts []*draft) {
	text := b.rows[i].text
	for j, at := 0, 0; j < len(drafts) && at <= len(text); j++ {
		c := cutCell(text[at:], b.sep)
		at += c.length + 1
		if d := drafts[j]; d != nil {
			d.Texts[i], d.quoted[i] = c.value(), c.quoted
		}
	}
}

func (b body) errWidth(i int) error {
	r := b.rows[i]
	count := len(r.cells(b.sep))
	cells := fmt.Sprint(count, " cells")
	if count == 1 {
		cells = "1 cell"
	}
	advice := "fill in the missing cells"
	if count > len(b.names) {
		advice = fmt.Sprintf("put cells that hold %q in quotes", string(b.sep))
	}
	return fmt.Errorf("line %d (%s) has %s, but the header has %d (%s); %s, or leave the line out with %s, or set %s or %s if the header was misread",
		r.line, Quote(r.text), cells, len(b.names), List(b.names), advice, Option("Skip"), Option("Separator"), Option("Header"))
}
