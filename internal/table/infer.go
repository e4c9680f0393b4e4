package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pukit-go/pukit/internal/parallel"
)

// conventions records which habits of writing some column of a file shows beyond doubt.
type conventions struct {
	point, comma         bool
	dayFirst, monthFirst bool
}

// draft is a column of text with its possible readings, nil where they fail.
type draft struct {
	*Column
	quoted   []bool
	keepText bool

	point, comma []float64
	day, month   []moment
}

// settle gives each draft its kind. What one column leaves open, the options
// decide, or else the file's other columns, or else it is an error.
func (b body) settle(drafts []*draft, habits conventions, o Options) error {
	parallel.For(len(drafts), func(j int) {
		o.blankMissing(*drafts[j].Column) // before a code can decide the column's kind
		drafts[j].read()
	})
	for _, d := range drafts {
		habits.point = habits.point || d.point != nil && d.comma == nil
		habits.comma = habits.comma || d.comma != nil && d.point == nil
		habits.dayFirst = habits.dayFirst || d.day != nil && d.month == nil
		habits.monthFirst = habits.monthFirst || d.month != nil && d.day == nil
	}
	errs := make([]error, len(drafts))
	parallel.For(len(drafts), func(j int) {
		switch d := drafts[j]; {
		case d.point != nil || d.comma != nil:
			errs[j] = b.settleNumbers(d, habits, o.Decimal)
		case d.day != nil || d.month != nil:
			errs[j] = b.settleDates(d, habits, o.Dates)
		case d.Kind == Text:
			d.tidyText()
		}
	})
	return cmp.Or(errs...)
}

func (d *draft) read() {
	if d.keepText {
		return
	}
	d.point, d.comma = parseNumbers(d.Texts, '.'), parseNumbers(d.Texts, ',')
	if d.point != nil || d.comma != nil {
		return
	}
	if values := parseBools(d.Texts); values != nil {
		*d.Column = Column{Name: d.Name, Kind: Bool, Numbers: values}
		return
	}
	d.day = parseDates(d.Texts, dayFirst)
	if d.month = d.day; d.day == nil || slices.ContainsFunc(d.day, func(m moment) bool { return m.ordered }) {
		d.month = parseDates(d.Texts, monthFirst)
	}
}

// parseNumbers reads cells that are all numbers or missing, and not codes; otherwise it returns nil.
func parseNumbers(cells []string, decimal byte) []float64 {
	var values []float64
	var found traits
	for _, cell := range cells {
		v, t, ok := localNumber(cell, decimal)
		if !ok && !IsMissing(cell) {
			return nil
		}
		if !ok {
			v, t = math.NaN(), 0
		}
		values, found = append(values, v), found|t
	}
	if found&numeric == 0 || found&codeLike != 0 && found&(fractional|groupLike) == 0 {
		return nil
	}
	return values
}

// parseBools reads cells that are all booleans or missing; otherwise it returns nil.
func parseBools(cells []string) []float64 {
	var values []float64
	words := map[string]bool{}
	for _, cell := range cells {
		v := math.NaN()
		if truth, ok := ParseBool(cell); ok {
			words[strings.ToLower(cell)] = true
			if v = 0; truth {
				v = 1
			}
		} else if !IsMissing(cell) {
			return nil
		}
		values = append(values, v)
	}
	// An initial counts only beside its opposite: F alone is more often female.
	// NO beside NA is more often Norway beside Namibia.
	if len(words) == 0 || words["t"] != words["f"] || words["y"] != words["n"] || words["t"] && words["y"] ||
		len(words) == 1 && slices.Contains(cells, "NO") {
		return nil
	}
	return values
}

func (b body) settleNumbers(d *draft, habits conventions, decimal string) error {
	values := d.point
	if values == nil {
		values = d.comma
	}
	for i := 0; d.point != nil && i < len(d.comma); i++ {
		if d.point[i] == d.comma[i] || math.IsNaN(d.point[i]) {
			continue
		}
		// Files that use decimal commas seldom lack semicolons, so elsewhere 1.234 is what it seems.
		plain := b.sep != ';' && !habits.comma && !strings.Contains(d.Texts[i], ",")
		switch {
		case decimal == "," || decimal == "" && habits.comma && !habits.point:
			values = d.comma
		case decimal == "" && !plain && habits.point == habits.comma:
			return fmt.Errorf(`line %d, column %s: %s may mean %v or %v; set %s to "." or ",", whichever is the file's decimal mark`,
				b.rows[i].line, Quote(d.Name), Quote(d.Texts[i]), d.point[i], d.comma[i], Option("Decimal"))
		}
		break
	}
	*d.Column = Column{Name: d.Name, Numbers: values}
	return nil
}

func (b body) settleDates(d *draft, habits conventions, order string) error {
	moments := d.day
	if moments == nil {
		moments = d.month
	}
	for i := 0; d.day != nil && i < len(d.month); i++ {
		if d.day[i].Equal(d.month[i].Time) {
			continue
		}
		switch {
		case order == monthFirst || order == "" && habits.monthFirst && !habits.dayFirst:
			moments = d.month
		case order == "" && habits.dayFirst == habits.monthFirst:
			return fmt.Errorf("line %d, column %s: %s may mean %s or %s; set %s to %q or %q",
				b.rows[i].line, Quote(d.Name), Quote(d.Texts[i]), d.day[i].Format("2 January"), d.month[i].Format("2 January"), Option("Dates"), dayFirst, monthFirst)
		}
		break
	}
	d.Texts = formatDates(moments)
	return nil
}

// tidyText blanks missing values and copies the rest out of the file's memory.
func (d *draft) tidyText() {
	// R quotes every text, so that a bare NA among them is missing.
	bareNA := slices.Contains(d.quoted, true)
	for i, text := range d.Texts {
		bareNA = bareNA && (d.quoted[i] || text == "NA" || text == "")
	}
	copies := map[string]string{}
	for i, text := range d.Texts {
		if !d.keepText && (missingText(text) || bareNA && !d.quoted[i]) {
			text = ""
		}
		kept, ok := copies[text]
		if !ok {
			kept = strings.Clone(unguard(text))
			if len(copies) < 1<<12 { // Enough for categories; ids would only fill the map.
				copies[text] = kept
			}
		}
		d.Texts[i] = kept
	}
}
