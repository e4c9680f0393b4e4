package table

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/vec"
)

// Format is a binary file format whose reader is linked only when its package is imported.
type Format struct {
	name, magic, importPath string

	// Parse is set by the format's package when it is initialised.
	Parse func(content []byte, o Options) ([]Column, error)
}

// The binary formats.
var (
	XLSX    = &Format{name: "an Excel workbook or another zip archive", magic: "PK\x03\x04", importPath: "pukit/xlsx"}
	NPY     = &Format{name: "a NumPy array", magic: "\x93NUMPY", importPath: "pukit/npy"}
	NPZ     = &Format{name: "an archive of NumPy arrays", magic: "PK\x03\x04", importPath: "pukit/npy"}
	Parquet = &Format{name: "a Parquet file", magic: "PAR1", importPath: "pukit/parquet"}
)

// unreadable lists, by their first bytes, formats that people mistake for readable ones.
var unreadable = map[string]string{
	"\xd0\xcf\x11\xe0": "an old (.xls) or password-protected Excel workbook",
	"\x28\xb5\x2f\xfd": "compressed with zstd",
	"\xfd7zXZ":         "compressed with xz",
	"BZh91AY":          "compressed with bzip2",
	"ARROW1":           "an Arrow or Feather file",
	"%PDF-":            "a PDF document",
	"<!DOCTYPE":        "a web page",
	"<!doctype":        "a web page",
	"<html":            "a web page",
	"<?xml":            "an XML document",
	`{"`:               "JSON",
	`[{`:               "JSON",
	"[\n":              "JSON",
	"{\n":              "JSON",
}

// ReadFile is ReadColumns as a frame.
func ReadFile(path string, o Options) (dataframe.DataFrame, error) {
	columns, err := ReadColumns(path, o)
	if err != nil {
		return dataframe.DataFrame{}, err
	}
	frame := Frame(columns...)
	return frame, frame.Err
}

// ReadColumns reads the table in a file, whose format it tells from the content.
func ReadColumns(path string, o Options) ([]Column, error) {
	content, err := load(path)
	if err != nil {
		return nil, err
	}
	large := len(content) > largeFile
	var progress *display.Progress
	if large {
		progress = display.Start("Reading "+filepath.Base(path), 0)
	}
	defer progress.Stop()
	columns, err := Parse(content, o)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if large {
		debug.FreeOSMemory() // What follows can then take the memory that held the file.
	}
	progress.Done()
	return columns, nil
}

const largeFile = 32 << 20

// Parse returns the columns in the content of a file, which it may overwrite.
func Parse(content []byte, o Options) ([]Column, error) {
	columns, err := parseAnyFormat(content, o)
	if err != nil {
		return nil, err
	}
	for _, c := range columns {
		o.blankMissing(c)
	}
	return columns, nil
}

func parseAnyFormat(content []byte, o Options) ([]Column, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	if bytes.HasPrefix(content, []byte("\x1f\x8b")) {
		var err error
		if content, err = gunzip(content, MaxBytes); err != nil {
			return nil, err
		}
	}
	for _, format := range []*Format{NPY, NPZ, XLSX, Parquet} {
		if format.matches(content) {
			return format.parse(content, o)
		}
	}
	for magic, name := range unreadable {
		if bytes.HasPrefix(content, []byte(magic)) {
			return nil, fmt.Errorf("the file is %s; save the table as CSV, xlsx or Parquet", name)
		}
	}
	text, err := decode(content, o.Encoding)
	if err != nil {
		return nil, err
	}
	if isARFF(text) {
		return parseARFF(text, o)
	}
	return parseText(withPlainQuotes(text, o), o)
}

// matches also asks for a NUL byte, since a CSV file may begin with a column named PAR1.
func (f *Format) matches(content []byte) bool {
	if f == NPZ && !bytes.Contains(content[:min(len(content), 160)], []byte(".npy")) { // the name of its first file
		return false
	}
	return bytes.HasPrefix(content, []byte(f.magic)) && bytes.IndexByte(content, 0) >= 0
}

func (f *Format) parse(content []byte, o Options) (columns []Column, err error) {
	if f.Parse == nil {
		return nil, fmt.Errorf(`the file is %s; to read it, add: import _ "github.com/pukit-go/pukit/%s"`, f.name, f.importPath)
	}
	// The libraries behind these formats panic on some damaged files.
	defer func() {
		if cause := recover(); cause != nil {
			columns, err = nil, fmt.Errorf("the file is damaged (%v); export it again", cause)
		}
	}()
	return f.Parse(content, o)
}

var errEmpty = errors.New("the file is empty; check that it was saved or downloaded in full")

// Typed completes the columns of a format that gives their types: it makes their names unique, and applies the option Text.
func (o Options) Typed(columns []Column) ([]Column, error) {
	names := UniqueNames(vec.Map(columns, func(c Column) string { return c.Name }))
	for j, c := range columns {
		if slices.Contains(o.Text, names[j]) {
			columns[j] = Column{Kind: Text, Texts: c.Cells()}
		}
		columns[j].Name = names[j]
	}
	return columns, o.CheckText(names)
}

// CheckText returns an error if the option Text names a column that is not among names.
func (o Options) CheckText(names []string) error {
	for _, name := range o.Text {
		if !slices.Contains(names, name) {
			return fmt.Errorf("%s names %s, but the columns are %s", Option("Text"), Quote(name), List(names))
		}
	}
	return nil
}

// List quotes the first few items for a message.
func List(items []string) string {
	const most = 12
	quoted := make([]string, min(len(items), most))
	for i := range quoted {
		quoted[i] = Quote(items[i])
	}
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(items)-most)
	}
	return strings.Join(quoted, ", ")
}
