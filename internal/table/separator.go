package table

import (
	"fmt"
	"strings"
)

// sampleRows is how many records are looked at to find the separator and the header.
const sampleRows = 100

// declaredSeparator returns the separator in Excel's first line "sep=;", or 0.
func declaredSeparator(text string) byte {
	first, _, _ := strings.Cut(text, "\n")
	first = strings.TrimPrefix(first, `"`)
	if len(first) >= 5 && strings.EqualFold(first[:4], "sep=") && validSeparator(first[4]) && blank(strings.TrimPrefix(first[5:], `"`), first[4]) {
		return first[4]
	}
	return 0
}

// separatorFit says how well a separator splits the first records.
type separatorFit struct {
	even    float64 // share of records with the commonest width above one
	numbers float64 // share of cells that are numbers
}

func fitSeparator(records []record, sep byte) separatorFit {
	widths := map[int]int{}
	commonest, numbers, total := 0, 0, 0
	for _, r := range records {
		cells := r.cells(sep)
		if len(cells) > 1 {
			widths[len(cells)]++
			commonest = max(commonest, widths[len(cells)])
		}
		numbers += countCells(cells, IsNumber)
		total += len(cells)
	}
	return separatorFit{float64(commonest) / float64(max(len(records), 1)), float64(numbers) / float64(max(total, 1))}
}

// detectSeparator returns the separator that splits the first records most
// evenly, or '\n' if the file has one column.
func detectSeparator(text string, skip map[int]bool) (byte, error) {
	var best separatorFit
	var chosen, rival byte
	for _, sep := range []byte(",;\t|") {
		// A quoting error here may only mean that sep is wrong.
		records, err := splitRecords(text, sep, skip, sampleRows)
		if err != nil && len(records) < 2 && chosen != 0 {
			continue
		}
		fit := fitSeparator(records, sep)
		switch {
		case fit.even == 0:
		case fit.even > best.even || fit.even == best.even && fit.numbers > best.numbers:
			best, chosen, rival = fit, sep, 0
		case fit == best:
			rival = sep
		}
	}
	if chosen == 0 || oneColumn(text, chosen, skip, best) {
		return '\n', nil
	}
	if rival != 0 {
		return 0, fmt.Errorf("both %q and %q split the lines evenly; set %s to the one between the columns", string(chosen), string(rival), Option("Separator"))
	}
	return chosen, nil
}

// oneColumn reports whether sep is only part of the values under a lone name, as in "1,5".
func oneColumn(text string, sep byte, skip map[int]bool, fit separatorFit) bool {
	records, _ := splitRecords(text, sep, skip, sampleRows)
	if len(records[0].cells(sep)) > 1 {
		return false
	}
	numbers := true
	for _, r := range records[1:] {
		numbers = numbers && (IsNumber(Clean(r.text)) || IsMissing(Clean(r.text)))
	}
	return numbers || fit.even < 0.2 || fit.even < 0.5 && len(records[len(records)-1].cells(sep)) == 1
}

func countCells(cells []string, match func(string) bool) int {
	count := 0
	for _, cell := range cells {
		if match(cell) {
			count++
		}
	}
	return count
}
