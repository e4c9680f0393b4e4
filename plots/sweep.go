package plots

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/chart"
	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/pukit"
)

// Sensitivity draws how a sweep's scores move along its axis: a curve for each method with a band over the seeds, and on
// an axis of priors the estimated and the true one. For two axes it draws a heat map for each method.
//
// Each metric gets a panel. With none given it shows balanced accuracy or, where there are no true classes, what is
// measured: the observed AUC, and the share of rows that is called positive. A corrected metric gets a band over the prior's range.
// A note says how many fits failed, and why. For any other column of the sweep's frame, use [Curves].
func Sensitivity(sweep *pukit.SweepResult, measures ...pukit.Metric) *Figure {
	s := readSweep(sweep, measures)
	if s.frame.Err == nil && len(s.axes) == 0 {
		return failf("the sweep has no axis to draw; set its Over, or use Methods")
	}
	if !s.truth && len(s.axes) == 1 {
		s.values = append(s.values, "predicted_share")
	}
	return s.panels(func(value string) *Figure {
		if len(s.axes) == 2 {
			return Heatmap(s.frame, Columns{X: s.axes[0], Y: s.axes[1], Value: value, Facet: "method"})
		}
		if least := strings.ToLower(value) + "_least"; s.basis.Low < s.basis.High && !s.basis.Inferred && slices.Contains(s.frame.Names(), least) && s.frame.Col(s.axes[0]).Type() == series.Float {
			return s.marked(s.overPriors(value))
		}
		f := Curves(s.frame, Columns{X: s.axes[0], Y: value, Group: "method", LogX: s.spansDecades()})
		for _, p := range f.Plots() { // else a curve that is all but flat would look steep
			const leastSpan = 0.1
			if low, high := sample.Range(s.frame.Col(value).Float()); high-low < 1e-9 { // the axis was widened around a constant
				p.Y.Min, p.Y.Max = low, high
			}
			if lack := leastSpan - (p.Y.Max - p.Y.Min); lack > 0 {
				p.Y.Min = max(min(p.Y.Min, 0), min(p.Y.Min-lack/2, max(p.Y.Max, 1)-leastSpan))
				p.Y.Max = p.Y.Min + leastSpan
			}
		}
		return s.marked(f)
	})
}

// overPriors draws a corrected metric with the band that the prior's range leaves it, which is far wider than that of the seeds.
func (s sweepFrame) overPriors(value string) *Figure {
	lines := chart.Lines{X: chart.Axis{Label: spaced(s.axes[0])}, Y: chart.Unit(spaced(value) + ", assuming SCAR")}
	for _, method := range slices.Compact(s.frame.Col("method").Records()) {
		own := s.frame.Filter(dataframe.F{Colname: "method", Comparator: series.Eq, Comparando: method})
		curve := chart.Series{Name: method, X: slices.Compact(slices.Sorted(slices.Values(own.Col(s.axes[0]).Float())))}
		for _, x := range curve.X {
			at := sweepFrame{frame: own.Filter(dataframe.F{Colname: s.axes[0], Comparator: series.Eq, Comparando: x})}
			curve.Y = append(curve.Y, at.mean(value))
			curve.Low, curve.High = append(curve.Low, at.mean(strings.ToLower(value)+"_least")), append(curve.High, at.mean(strings.ToLower(value)+"_most"))
		}
		lines.Series = append(lines.Series, curve)
	}
	return &Figure{chart: lines.Figure().Note("Bands span the prior's range.")}
}

// corrected reports whether a column rests on an assumption about the labeling.
func (s sweepFrame) corrected(value string) bool {
	return !s.truth && value != "predicted_share" && value != columnOf(pukit.ObservedAUC)
}

// marked shows on an axis of priors which one was assumed, and which is true.
func (s sweepFrame) marked(f *Figure) *Figure {
	marks := []string{"estimated_prior", "true_prior"}
	if math.IsNaN(s.mean(marks[0])) {
		marks[0] = "evaluation_prior"
	}
	for _, prior := range marks {
		if at := s.mean(prior); s.axes[0] == "assumed_prior" && !math.IsNaN(at) {
			f.MarkX(spaced(prior), at)
		}
	}
	if s.axes[0] == "prior_factor" {
		f.MarkX("true prior", 1)
	}
	return f
}

// Methods compares a sweep's methods: a dot for each seed, and their mean with one standard deviation.
// Each value of an axis gets a panel. The metrics are chosen as for [Sensitivity].
func Methods(sweep *pukit.SweepResult, measures ...pukit.Metric) *Figure {
	s := readSweep(sweep, measures)
	if len(s.axes) == 2 {
		return failf("the sweep has two axes; use Sensitivity, or filter its frame and use Comparison")
	}
	return s.panels(func(value string) *Figure {
		columns := Columns{Value: value, Group: "method"}
		if len(s.axes) == 1 {
			columns.Facet = s.axes[0]
		}
		return Comparison(s.frame, columns)
	})
}

// A sweepFrame is a sweep's frame, and what its columns tell of the sweep.
type sweepFrame struct {
	frame  dataframe.DataFrame
	axes   []string
	values []string // the columns to draw
	truth  bool
	basis  pukit.Basis
	failed string // what to say of the fits that failed, which frame leaves out
}

func readSweep(sweep *pukit.SweepResult, measures []pukit.Metric) sweepFrame {
	s := sweepFrame{frame: sweep.Frame()}
	if s.frame.Err != nil {
		return s
	}
	names := s.frame.Names()
	s.axes, s.truth = names[1:slices.Index(names, "seed")], slices.Contains(names, "true_prior")
	s.basis = sweep.Basis()
	s.leaveOutFailures()
	for _, m := range measures {
		s.values = append(s.values, columnOf(m))
	}
	switch {
	case s.values != nil:
	case s.truth:
		s.values = []string{columnOf(pukit.BalancedAccuracy)}
	default:
		s.values = []string{columnOf(pukit.ObservedAUC)}
	}
	s.frame = s.frame.Rename("AUC", "auc").Rename("F1", "f1")
	if !s.truth {
		s.frame = s.frame.Rename(columnOf(pukit.ObservedAUC), pukit.ObservedAUC.String())
	}
	return s
}

func (s *sweepFrame) leaveOutFailures() {
	reasons := s.frame.Col("error")
	hasFailed := func(row int) bool { return !reasons.Elem(row).IsNA() && reasons.Elem(row).String() != "" }
	rows := vec.Span(0, reasons.Len())
	first := slices.IndexFunc(rows, hasFailed)
	if first < 0 {
		return
	}
	rows = slices.DeleteFunc(rows, hasFailed)
	s.failed = fmt.Sprintf("%d of the %s failed, and the sweep's Frame has each error. The first is %s",
		reasons.Len()-len(rows), display.Plural(reasons.Len(), "fit"), strings.TrimPrefix(reasons.Elem(first).String(), "pukit: "))
	if len(rows) == 0 {
		s.frame.Err = errors.New("plots: " + s.failed)
		return
	}
	s.frame = s.frame.Subset(rows)
}

// columnOf names a metric as a figure does.
func columnOf(m pukit.Metric) string {
	return strings.NewReplacer("auc", "AUC", "f1", "F1").Replace(m.String())
}

func (s sweepFrame) panels(draw func(value string) *Figure) *Figure {
	if s.frame.Err != nil {
		return failed(s.frame.Err)
	}
	var figures []*Figure
	for _, value := range s.values {
		f := draw(value)
		if f.Err() != nil {
			return f
		}
		if s.corrected(value) {
			f.chart.Note("From held-out labels. %s", basisNote(s.basis))
		} else if !s.truth && value != "predicted_share" {
			f.chart.Note("Measured on held-out rows, labeled against unlabeled.")
		}
		figures = append(figures, f)
	}
	whole := figures[0]
	if len(figures) > 1 {
		whole = Grid(0, figures...)
	}
	if s.failed != "" {
		whole.chart.Note("%s.", s.failed)
	}
	return whole
}

// mean is NaN for a column that is missing or has no number.
func (s sweepFrame) mean(column string) float64 {
	if !slices.Contains(s.frame.Names(), column) {
		return math.NaN()
	}
	return stat.Mean(finiteOf(s.frame.Col(column).Float()), nil)
}

// spansDecades reports whether the first axis calls for a logarithmic scale.
func (s sweepFrame) spansDecades() bool {
	values := finiteOf(s.frame.Col(s.axes[0]).Float())
	return len(values) == s.frame.Nrow() && len(values) > 0 && slices.Min(values) > 0 && slices.Max(values) >= 30*slices.Min(values)
}
