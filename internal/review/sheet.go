package review

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/pukit-go/pukit/internal/frames"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/study"
	"github.com/pukit-go/pukit/internal/table"
)

// A Sheet is a review whose whole state is one file, so that it can stop at any moment and go on in another process.
type Sheet struct {
	Loop
	Path  string // empty means that nothing is saved
	Batch int
	Data  *sample.Sample // without the file's answers
	Shown []table.Column // what a checker may see of each row
}

func (s Sheet) saved() ([]dataframe.DataFrame, error) {
	if info, err := os.Stat(s.Path); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil, nil
	}
	sheet, err := frames.ReadSheetFile(s.Path)
	return []dataframe.DataFrame{sheet}, err
}

// Answered returns the data with the file's answers.
func (s Sheet) Answered() (*sample.Sample, error) {
	sheets, err := s.saved()
	if err != nil {
		return nil, err
	}
	return frames.WithSheets(s.Data, sheets...)
}

// Progress reads the file.
func (s Sheet) Progress() (Progress, error) {
	data, err := s.Answered()
	if err != nil {
		return Progress{}, err
	}
	return ProgressOf(data, study.WarningsOfAnswers(s.Data, data)), nil
}

// Next returns the rows that wait in the file or, if none does, adds the next batch to it.
func (s Sheet) Next() ([]sample.Entry, error) {
	return s.offer(sample.Entry.Pending, func(data *sample.Sample) ([]sample.Entry, error) { return s.Loop.Next(data, s.Batch) })
}

// Sample is Next for a random sample.
func (s Sheet) Sample(rows int) ([]sample.Entry, error) {
	return s.offer(waitsInSample, func(data *sample.Sample) ([]sample.Entry, error) { return s.Loop.Sample(data, rows) })
}

func waitsInSample(e sample.Entry) bool { return e.Pending() && e.Ticket.Band > 0 }

func (s Sheet) offer(waits func(sample.Entry) bool, choose func(*sample.Sample) ([]sample.Entry, error)) ([]sample.Entry, error) {
	sheets, err := s.saved()
	if err != nil {
		return nil, err
	}
	listed, err := frames.Listed(s.Data, sheets)
	if err != nil {
		return nil, err
	}
	data, err := frames.WithSheets(s.Data, sheets...)
	if err != nil {
		return nil, err
	}
	if waiting := slices.DeleteFunc(listed, func(e sample.Entry) bool { return !waits(e) || !data.Unread(e.Row) }); len(waiting) > 0 {
		return waiting, nil
	}
	added, err := choose(data)
	if err != nil || len(added) == 0 || s.Path == "" {
		return added, err
	}
	grown, err := frames.Grown(s.Shown, data, sheets, added)
	if err != nil {
		return nil, err
	}
	if err := frames.SheetOutput.Write(s.Path, table.ColumnsOf(grown)); err != nil {
		return nil, fmt.Errorf("pukit: %w", err)
	}
	return added, nil
}
