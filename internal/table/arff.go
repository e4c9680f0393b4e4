package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pukit-go/pukit/internal/vec"
)

// isARFF reports whether the first line that is no comment opens a file of Weka's.
func isARFF(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '%' {
			words := strings.Fields(line[:min(len(line), 20)])
			return strings.EqualFold(words[0], "@relation")
		}
	}
	return false
}

// An attribute is a column of an ARFF file, with what a sparse row means by leaving it out.
type attribute struct {
	Column
	omitted string
}

func parseARFF(text string, o Options) ([]Column, error) {
	var attributes []attribute
	number, rows, inData := 0, 0, false
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimSpace(line); line == "" || line[0] == '%' {
			continue
		}
		var err error
		switch keyword, rest := cutWord(line, " \t"); {
		case inData:
			rows++
			err = addARFFRow(attributes, line)
		case strings.EqualFold(keyword, "@attribute"):
			var a attribute
			a, err = readAttribute(rest)
			attributes = append(attributes, a)
		case strings.EqualFold(keyword, "@data"):
			inData = true
			err = CheckSize(int64(strings.Count(text, "\n")-number), int64(len(attributes)))
		}
		if err = cmp.Or(err, CheckSize(0, int64(len(attributes)))); err != nil {
			return nil, fmt.Errorf("line %d (%s): %w", number, Quote(line), err)
		}
	}
	if rows == 0 || len(attributes) == 0 {
		return nil, errors.New("the ARFF file has no @attribute, or no rows below @data; check that it was saved in full")
	}
	return o.Typed(vec.Map(attributes, func(a attribute) Column { return a.Column }))
}

func readAttribute(declaration string) (a attribute, err error) {
	name, kind := cutWord(declaration, " \t{")
	a.Name = Clean(name)
	switch word, _ := cutWord(strings.ToLower(kind), " \t"); {
	case strings.HasPrefix(kind, "{"):
		a.Kind = Text
		a.omitted, _ = cutWord(kind[1:], ",}")
	case word == "string" || word == "date":
		a.Kind = Text
	case word == "numeric" || word == "real" || word == "integer":
		a.omitted = "0"
	default:
		err = fmt.Errorf("the type %s is not read; use numeric, string, date or a list of values", Quote(kind))
	}
	return a, err
}

// cutWord returns what comes before one of the ends, or else within quotes, and the rest.
func cutWord(s, ends string) (word, rest string) {
	if s = strings.TrimLeft(s, " \t"); s == "" || s[0] != '\'' && s[0] != '"' {
		end := strings.IndexAny(s, ends)
		if end < 0 {
			end = len(s)
		}
		return strings.TrimSpace(s[:end]), strings.TrimLeft(s[end:], " \t")
	}
	var inside strings.Builder
	i := 1
	for ; i < len(s) && s[i] != s[0]; i++ {
		c := s[i]
		if c == '\\' && i+1 < len(s) {
			i++
			c = cmp.Or(map[byte]byte{'n': '\n', 't': '\t', 'r': ' '}[s[i]], s[i])
		}
		inside.WriteByte(c)
	}
	return inside.String(), strings.TrimLeft(s[min(i+1, len(s)):], " \t")
}

func addARFFRow(attributes []attribute, line string) error {
	cells, err := cellsOfARFF(attributes, line)
	if err != nil {
		return err
	}
	for j, cell := range cells {
		c := &attributes[j].Column
		if cell = Clean(cell); cell == "?" {
			cell = ""
		}
		switch v, ok := ParseNumber(cell); {
		case c.Kind == Text:
			c.Texts = append(c.Texts, cell)
		case ok:
			c.Numbers = append(c.Numbers, v)
		case IsMissing(cell):
			c.Numbers = append(c.Numbers, math.NaN())
		default:
			return fmt.Errorf("attribute %s is numeric, but holds %s; correct it, or write ? for a missing value", Quote(c.Name), Quote(cell))
		}
	}
	return nil
}

func cellsOfARFF(attributes []attribute, line string) (cells []string, err error) {
	rest, sparse := strings.CutPrefix(line, "{")
	if !sparse {
		for more := true; more; rest, more = strings.CutPrefix(rest, ",") {
			var cell string
			cell, rest = cutWord(rest, ",")
			cells = append(cells, cell)
		}
		if len(cells) != len(attributes) || rest != "" && rest[0] != '%' {
			return nil, fmt.Errorf("it does not hold one value for each of the %d attributes; put values with commas in quotes, and leave out weights", len(attributes))
		}
		return cells, nil
	}
	cells = vec.Map(attributes, func(a attribute) string { return a.omitted })
	for more := strings.TrimSpace(rest) != "}"; more; rest, more = strings.CutPrefix(rest, ",") {
		var index string
		index, rest = cutWord(rest, " \t")
		j, err := strconv.Atoi(index)
		if err != nil || j < 0 || j >= len(cells) {
			return nil, fmt.Errorf("%s is no index from 0 to %d; write a sparse row as {index value, ...}", Quote(index), len(cells)-1)
		}
		cells[j], rest = cutWord(rest, ",}")
	}
	if strings.TrimSpace(rest) != "}" {
		return nil, errors.New("the sparse row does not end in }; close it, and leave out weights")
	}
	return cells, nil
}
