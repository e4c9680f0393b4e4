package table

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"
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

// ReadFile reads the table in a file, whose format it tells from the content.
func ReadFile(path string, o Options) (dataframe.DataFrame, error) {
	content, err := load(path)
	if err != nil {
		return dataframe.DataFrame{}, err
	}
	large := len(content) > 32<<20
	columns, err := Parse(content, o)
	if err != nil {
		return dataframe.DataFrame{}, fmt.Errorf("%s: %w", path, err)
	}
	if large {
		runtime.GC() // Lets the frame take the memory that held the file.
	}
	frame := Frame(columns...)
	return frame, frame.Err
}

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
	for _, format := range []*Format{XLSX, Parquet} {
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
	return parseText(text, o)
}

// matches also asks for a NUL byte, since a CSV file may begin with a column named PAR1.
func (f *Format) matches(content []byte) bool {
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
