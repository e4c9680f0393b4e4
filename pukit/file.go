package pukit

import (
	"fmt"

	"github.com/go-gota/gota/dataframe"

	"github.com/pukit-go/pukit/internal/frames"
	"github.com/pukit-go/pukit/internal/table"
)

// ReadOptions settles what a file leaves open. Most files need none; where
// one is needed, the error from [ReadFile] names it.
type ReadOptions struct {
	// Separator is the character between cells, or "tab". Empty means whichever
	// of comma, semicolon, tab and pipe splits the lines evenly.
	Separator string
	// Decimal is the decimal mark, "." or ",", of columns that could have
	// either, such as one that holds only 1,234.
	Decimal string
	// Dates is "day-first" or "month-first", for columns that could be either,
	// such as one that holds only 01/02/2024.
	Dates string
	// Header is the line of the column names, counted from 1. Zero means that it
	// is found, and -1 that there is none: the names are column1, column2 and so on.
	Header int
	// Skip lists lines to leave out, counted from 1, such as units or totals.
	Skip []int
	// Text lists columns to keep as text, whatever they look like.
	Text []string
	// Sheet names a sheet of a workbook. Empty means its only visible table.
	Sheet string
	// Encoding is that of a text file, by its name on the web, such as "windows-1251" or "shift_jis".
	// Empty means UTF-8, UTF-16 with a byte-order mark, or else Windows-1252.
	Encoding string
	// Missing lists further values that mean missing in every column, such as "-9999" or "unknown".
	Missing []string
}

// ReadFile reads a table as people save it into a gota frame. It takes CSV and
// TSV files, gzipped or not, and also xlsx and Parquet files once the packages
// pukit/xlsx and pukit/parquet are imported. At most one [ReadOptions] may follow the path.
//
// Numbers, whole or not, become Float columns; true/false and yes/no become Bool;
// dates become ISO 8601 text; everything else, ids like 00123 included, stays text.
// Where a file can be read in two ways, the error names the option that decides.
func ReadFile(path string, options ...ReadOptions) (dataframe.DataFrame, error) {
	var chosen ReadOptions
	if len(options) > 1 {
		return frames.Failed(fmt.Errorf("pukit: ReadFile got %d ReadOptions; put all the settings in one", len(options)))
	}
	if len(options) == 1 {
		chosen = options[0]
	}
	frame, err := table.ReadFile(path, table.Options(chosen))
	if err != nil {
		return frames.Failed(fmt.Errorf("pukit: %w", err))
	}
	return frame, nil
}

// WriteFile writes a frame as CSV, or as TSV if path ends in .tsv; a further .gz
// compresses it. The file is replaced in one step, so a failure leaves the old one.
// The sheet of an [Audit] never replaces one that holds answers.
//
// Numbers keep every digit. Text that a spreadsheet would run as a formula gets
// a leading apostrophe, which [ReadFile] removes again.
func WriteFile(path string, frame dataframe.DataFrame) error {
	if err := frames.Check(frame); err != nil {
		return err
	}
	if err := frames.CheckKeepsAnswers(path, frame); err != nil {
		return err
	}
	if err := table.WriteFile(path, table.ColumnsOf(frame)); err != nil {
		return fmt.Errorf("pukit: %w", err)
	}
	return nil
}
