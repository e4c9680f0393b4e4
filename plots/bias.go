package plots

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/pukit-go/pukit/internal/chart"
	"github.com/pukit-go/pukit/internal/infer/bias"
	"github.com/pukit-go/pukit/pukit"
)

// BiasSensitivity draws [pukit.Model.BiasSensitivity]: the number of hidden positives, and what becomes of the likeliest rows.
func BiasSensitivity(model *pukit.Model, data *pukit.Data) *Figure {
	frame, err := model.BiasSensitivity(data)
	if err != nil {
		return failed(err)
	}
	strengths, x := frame.Col("strength").Float(), chart.Axis{Label: "assumed strength of selection bias"}
	curve := func(name, column string, style int) chart.Series {
		return chart.Series{Name: name, X: strengths, Y: frame.Col(column).Float(), Style: chart.Nth(style)}
	}
	hidden := curve("", "hidden", 0)
	count := chart.Lines{Title: "Hidden positives", X: x, Y: chart.Axis{Label: "rows", Max: slices.Max(hidden.Y)}, Series: []chart.Series{hidden}}.Figure()
	top := chart.Lines{Title: fmt.Sprintf("The %d likeliest rows", bias.Top), X: x, Y: chart.Unit("share"), Series: []chart.Series{
		curve("expected positive", "top_precision", 1), curve("same as with no bias", "top_kept", 2),
	}}.Figure()
	const leastSupport = 0.05
	var allowed []float64
	for i, support := range frame.Col("support").Float() {
		if support >= leastSupport {
			allowed = append(allowed, strengths[i])
		}
	}
	support := fmt.Sprintf("strengths from %g to %g", allowed[0], allowed[len(allowed)-1])
	if len(allowed) == 1 {
		support = fmt.Sprintf("a strength of %g", allowed[0])
	}
	f := chart.Grid("", 1, count, top).Note("0 is no bias (SCAR), and %g a strong one. The labels agree best with %s.", bias.Strong, support)
	f.Width, f.Height = 4.8*vg.Inch, 5.6*vg.Inch
	return &Figure{chart: f}
}
