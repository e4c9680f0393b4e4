package frames

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/table"
	"github.com/pukit-go/pukit/internal/vec"
)

const sheetAdvice = "the sheet is of other rows, or only some of its columns were sorted; " +
	"give the table that it came from, in the same order, or restore the sheet and sort all its columns together"

// A tally counts the things that could be compared, and those that differed.
type tally struct{ compared, differing int }

func (t *tally) add(same bool) {
	if t.compared++; !same {
		t.differing++
	}
}

func (t tally) mostlyDiffers() bool { return 2*t.differing > t.compared }

// compareAnchors holds the tickets against the data's features.
func compareAnchors(data *sample.Sample, entries []sample.Entry, anchors []anchor) (t tally) {
	features := map[int]sample.Feature{}
	for _, f := range data.Features {
		features[anchorOf(f, 0).column] = f
	}
	for i, a := range anchors {
		if f, kept := features[a.column]; kept && cellOf(f, entries[i].Row) != "" {
			t.add(anchorOf(f, entries[i].Row) == a)
		}
	}
	return t
}

// compareCells holds what the sheet shows of each row against the data, since that is what was answered.
// Spreadsheets round and reformat cells, and people correct a few, so only a cell that belongs to another row is an error.
func compareCells(data *sample.Sample, entries []sample.Entry, sheet []table.Column) (all tally, err error) {
	names, lines, moved := table.NamesOf(sheet), make([]tally, len(entries)), 0
	for _, f := range data.Features {
		j := table.FindName(names, f.Name)
		if j < 0 || slices.Contains([]string{rowColumn, answerColumn, ticketColumn}, strings.ToLower(f.Name)) {
			continue
		}
		held := sync.OnceValue(func() map[string]bool {
			cells := map[string]bool{}
			for row := range f.Values {
				cells[cellOf(f, row)] = true
			}
			return cells
		})
		var column []int
		for line, e := range entries {
			shown, own := plainValue(sheet[j].Cell(line)), cellOf(f, e.Row)
			if _, isNumber := table.ParseNumber(shown); shown == "" || own == "" || f.Levels == nil && !isNumber {
				continue
			}
			same := shown == own || f.Levels == nil && roundsTo(f.Values[e.Row], shown)
			all.add(same)
			if lines[line].add(same || !held()[shown]); !same && held()[shown] {
				column = append(column, line)
			}
		}
		if len(column) > max(2, len(entries)/10) {
			return all, fmt.Errorf("pukit: in %d entries of the sheet, such as that of %s, column %q holds another row's value: %s",
				len(column), sample.RowName(entries[column[0]].Row), f.Name, sheetAdvice)
		}
	}
	for line, t := range lines {
		if t.differing < 2 || !t.mostlyDiffers() {
			continue
		}
		if moved++; moved > 1 {
			return all, fmt.Errorf("pukit: entry %d of the sheet names %s, but shows the cells of another: %s", line+1, sample.RowName(entries[line].Row), sheetAdvice)
		}
	}
	return all, nil
}

// plainValue is [table.Key] for a cell that may have a decimal comma.
func plainValue(cell string) string {
	if pointed := strings.Replace(table.Clean(cell), ",", ".", 1); pointed != cell {
		if _, err := strconv.ParseFloat(pointed, 64); err == nil {
			return table.Key(pointed)
		}
	}
	return table.Key(cell)
}

// roundsTo reports whether a number shows as the text does, at the text's decimals.
func roundsTo(v float64, text string) bool {
	shown, _ := table.ParseNumber(text)
	_, decimals, _ := strings.Cut(text, ".")
	return math.Abs(v-shown) <= 0.5*math.Pow10(-len(decimals))+1e-9*math.Abs(v)
}

// checkAnswersUnsorted catches answers that were sorted on their own. Random rows come shuffled, so their answers cannot be in order while they are too.
func checkAnswersUnsorted(entries []sample.Entry) error {
	const leastOrders = 1e9
	drawn := slices.DeleteFunc(slices.Clone(entries), func(e sample.Entry) bool { return e.Ticket.Band == 0 || e.Ticket.Line == 0 || !e.Answered })
	asDrawn := slices.IsSortedFunc(drawn, sample.AsOffered)
	answers := vec.Map(drawn, func(e sample.Entry) bool { return e.Positive })
	orders := combin.LogGeneralizedBinomial(float64(len(answers)), float64(vec.Count(answers)))
	if asDrawn && orders > math.Log(leastOrders) && len(slices.Compact(answers)) == 2 {
		return errors.New(`pukit: the sheet's answers are sorted, though its rows are still in the random order in which they were drawn, so only some of its columns were sorted; ` +
			`restore the sheet, and sort all its columns together`)
	}
	return nil
}
