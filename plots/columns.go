package plots

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/chart"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/vec"
)

// Columns says which columns of a tidy frame, with one result a row, a figure
// draws. Each function lists those that it needs and those that it can use.
// Text keeps the order in which it first appears, and numbers are sorted.
type Columns struct {
	X, Y  string
	Value string // what is measured, where no axis of its own is implied
	Group string // one colour or row for each of its values, such as the method
	Facet string // one panel for each of its values, such as the task
	Seed  string // pairs the runs of an [Ablation]

	LogX, LogY bool // logarithmic axes
}

const mostFacets, mostGroups = 36, 100

// tidy is a frame whose columns have been checked.
type tidy struct {
	Columns
	frame  dataframe.DataFrame
	groups levels
	styles map[string]chart.Style
}

// readTidy checks that the figure has the settings that it needs, and none but those and the optional ones.
func readTidy(figure string, frame dataframe.DataFrame, c Columns, needs, optional string) (*tidy, error) {
	switch {
	case frame.Err != nil:
		return nil, fmt.Errorf("the frame holds an error: %w", frame.Err)
	case frame.Nrow() == 0:
		return nil, errors.New("the frame has no rows")
	}
	flag := map[bool]string{true: "true"}
	for _, setting := range [][2]string{
		{"X", c.X}, {"Y", c.Y}, {"Value", c.Value}, {"Group", c.Group}, {"Facet", c.Facet}, {"Seed", c.Seed}, {"LogX", flag[c.LogX]}, {"LogY", flag[c.LogY]},
	} {
		field, column := setting[0], setting[1]
		needed := slices.Contains(strings.Split(needs, ", "), field)
		switch {
		case column == "" && needed:
			return nil, fmt.Errorf("%s needs Columns.%s; the frame has %s", figure, field, listOf(frame.Names()))
		case column == "":
		case !needed && !slices.Contains(strings.Split(optional, ", "), field):
			return nil, fmt.Errorf("%s has no use for Columns.%s; it needs %s and can use %s", figure, field, needs, optional)
		case !strings.HasPrefix(field, "Log") && !slices.Contains(frame.Names(), column):
			return nil, fmt.Errorf("there is no column %q for Columns.%s; the frame has %s", column, field, listOf(frame.Names()))
		}
	}
	t := &tidy{Columns: c, frame: frame}
	if t.groups = t.levels(c.Group); len(t.groups.names) > mostGroups {
		return nil, fmt.Errorf("column %q has %d values, and a figure holds at most %d groups; filter the frame", c.Group, len(t.groups.names), mostGroups)
	}
	t.styles = chart.Styles(t.groups.names)
	return t, nil
}

func listOf(names []string) string {
	const most = 12
	list := strings.Trim(fmt.Sprintf("%q", names[:min(len(names), most)]), "[]")
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return list
}

func (t *tidy) isNumeric(column string) bool { return t.frame.Col(column).Type() != series.String }

func (t *tidy) numbers(column string) ([]float64, error) {
	if s := t.frame.Col(column); s.Type() == series.String {
		texts := s.Records()
		row := max(0, slices.IndexFunc(texts, func(text string) bool { _, err := strconv.ParseFloat(text, 64); return err != nil }))
		return nil, fmt.Errorf("column %q holds text, such as %q in row %d; it must hold numbers", column, texts[row], row+1)
	}
	return t.frame.Col(column).Float(), nil
}

// levels are the distinct values of a column.
type levels struct {
	names []string
	of    []int // each row's index in names
}

// levels reads a column as categories. With no column, all rows share one without a name.
func (t *tidy) levels(column string) levels {
	l := levels{names: []string{""}, of: make([]int, t.frame.Nrow())}
	if column == "" {
		return l
	}
	s, order := t.frame.Col(column), vec.Span(0, t.frame.Nrow())
	texts := s.Records()
	if s.Type() == series.Float || s.Type() == series.Int {
		values := s.Float()
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
		if s.Type() == series.Float {
			texts = shortestDistinct(values)
		}
	}
	l.names = nil
	index := map[string]int{}
	for _, row := range order {
		name := cmp.Or(texts[row], "(blank)")
		if _, ok := index[name]; !ok {
			index[name], l.names = len(l.names), append(l.names, name)
		}
		l.of[row] = index[name]
	}
	return l
}

// shortestDistinct writes numbers with the fewest digits, from four, that tell them apart at twelve.
func shortestDistinct(values []float64) []string {
	format := func(digits int) (texts []string, distinct int) {
		for _, v := range values {
			rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
			if v == math.Trunc(v) {
				rounded = v
			}
			texts = append(texts, strconv.FormatFloat(rounded, 'g', 12, 64))
		}
		return texts, len(slices.Compact(slices.Sorted(slices.Values(texts))))
	}
	full, want := format(12)
	for digits := 4; digits < 12; digits += 2 {
		if texts, distinct := format(digits); distinct == want {
			return texts
		}
	}
	return full
}

// split deals rows out to the levels.
func (l levels) split(rows []int) [][]int {
	parts := make([][]int, len(l.names))
	for _, row := range rows {
		parts[l.of[row]] = append(parts[l.of[row]], row)
	}
	return parts
}

// facets draws the rows of each facet as a panel of one figure.
func (t *tidy) facets(draw func(rows []int) *chart.Figure) *Figure {
	all := vec.Span(0, t.frame.Nrow())
	if t.Facet == "" {
		return &Figure{chart: draw(all)}
	}
	facets := t.levels(t.Facet)
	if len(facets.names) > mostFacets {
		return failf("column %q has %d values, and a figure holds at most %d facets; filter the frame", t.Facet, len(facets.names), mostFacets)
	}
	var panels []*chart.Figure
	for i, rows := range facets.split(all) {
		panel := draw(rows)
		if panel.Title = facets.names[i]; t.isNumeric(t.Facet) {
			panel.Title = spaced(t.Facet) + " " + panel.Title
		}
		if panel.Err != nil {
			return failf("where %s is %s: %w", t.Facet, facets.names[i], panel.Err)
		}
		panels = append(panels, panel)
	}
	return &Figure{chart: chart.Facets("", panels...)}
}

// spaced turns a column's name into an axis label.
func spaced(column string) string { return strings.ReplaceAll(column, "_", " ") }

func finiteOf(values []float64) []float64 {
	return slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !numeric.Finite(v) })
}

// A tally summarizes repeated runs, and remembers enough to say so under the figure.
type tally struct{ fewest, most, leftOut int }

// summarize returns the mean of the finite values, or NaN, and their standard deviation, or 0.
func (t *tally) summarize(values []float64) (mean, deviation float64) {
	kept := finiteOf(values)
	t.leftOut += len(values) - len(kept)
	if len(kept) == 0 {
		return math.NaN(), 0
	}
	t.fewest, t.most = min(cmp.Or(t.fewest, len(kept)), len(kept)), max(t.most, len(kept))
	if len(kept) == 1 {
		return kept[0], 0
	}
	return stat.MeanStdDev(kept, nil)
}

// note explains the summary, if anything was summarized. The format takes the number of runs.
func (t *tally) note(f *Figure, format string) *Figure {
	if count := strconv.Itoa(t.most); t.most > 1 {
		if t.fewest < t.most {
			count = strconv.Itoa(t.fewest) + " to " + count
		}
		f.chart.Note(format, count)
	}
	if t.leftOut > 0 {
		f.chart.Note("Left out as NaN or infinite: %d of the rows.", t.leftOut)
	}
	return f
}
