package ranks

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/frames"
	"github.com/pukit-go/pukit/internal/table"
	"github.com/pukit-go/pukit/internal/vec"
)

// cells holds a row of texts for each data set, and then one of average ranks. That of a method that failed is missing.
func (r *Ranks) cells() (rows [][]string) {
	for _, onSet := range r.runs {
		rows = append(rows, vec.Map(onSet, func(runs []float64) string {
			switch mean, deviation := stat.MeanStdDev(runs, nil); {
			case math.IsNaN(mean):
				return ""
			case len(runs) == 1:
				return fmt.Sprintf("%.3f", mean)
			default:
				return fmt.Sprintf("%.3f ± %.3f", mean, deviation)
			}
		}))
	}
	return append(rows, vec.Map(r.Average, func(rank float64) string { return fmt.Sprintf("%.2f", rank) }))
}

func texts(name string, cells []string) table.Column {
	return table.Column{Name: name, Kind: table.Text, Texts: cells}
}

// ByMethod has a row for each method, a column for each data set, and the average rank.
func (r *Ranks) ByMethod() dataframe.DataFrame {
	columns, names := []table.Column{texts(MethodColumn, r.Methods)}, append(slices.Clone(r.Sets), table.AverageRank)
	for i, cells := range r.cells() {
		columns = append(columns, texts(names[i], cells))
	}
	return frames.NamedApart(columns)
}

// ByDataSet is ByMethod turned on its side.
func (r *Ranks) ByDataSet() dataframe.DataFrame {
	columns, rows := []table.Column{texts("data set", append(slices.Clone(r.Sets), table.AverageRank))}, r.cells()
	for method, name := range r.Methods {
		columns = append(columns, texts(name, vec.Map(rows, func(cells []string) string { return cells[method] })))
	}
	return frames.NamedApart(columns)
}

// Frame has a row for each method, from the best to the worst.
func (r *Ranks) Frame() dataframe.DataFrame {
	order := r.Order()
	return dataframe.New(
		frames.Series(MethodColumn, order, func(method int) string { return r.Methods[method] }),
		frames.Series("average_rank", order, func(method int) float64 { return r.Average[method] }),
		frames.Series("mean", order, func(method int) float64 {
			return stat.Mean(vec.Map(r.runs, func(onSet [][]float64) float64 { return stat.Mean(onSet[method], nil) }), nil)
		}),
	)
}

// View gives the average ranks and the tests.
func (r *Ranks) View() display.View {
	card := display.Card{
		Title: "Ranks", Subtitle: fmt.Sprintf("%d methods on %d data sets, by their mean %s", len(r.Methods), len(r.Sets), r.Metric.Name), Warnings: r.Caveats,
	}
	statistic, p := r.Friedman()
	verdict := "so some methods differ"
	if p > Level {
		verdict = "so these data sets do not show that any differ"
	}
	card.Add("Friedman's test", "χ² = %.2f and p = %.2g, %s", statistic, p, verdict)
	card.Add("critical difference", "%.2f between average ranks, by Nemenyi's test at %v", r.CriticalDifference(), Level)
	for _, frame := range []dataframe.DataFrame{r.Frame(), r.versusBest()} {
		card.Tables = append(card.Tables, frames.Table(frame))
	}
	card.Notes = []string{"Wins, ties and losses count data sets. holm_p is Wilcoxon's p-value, corrected for all pairs, since the first method was picked by its rank."}
	if least := math.Pow(2, float64(1-len(r.Sets))); least > Level {
		card.Notes = append(card.Notes, fmt.Sprintf("With %d data sets, Wilcoxon's p-value cannot fall below %v.", len(r.Sets), least))
	}
	return card.View()
}

func (r *Ranks) versusBest() dataframe.DataFrame {
	return r.Pairs().Subset(vec.Span(0, len(r.Methods)-1))
}
