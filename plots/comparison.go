package plots

import (
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/pukit-go/pukit/internal/chart"
	"github.com/pukit-go/pukit/internal/vec"
)

const spreadNote = "Mean ± 1 standard deviation over %s runs, each a small dot."

// Comparison draws Value for each Group, such as each method's score: a small
// dot for each row, and their mean with one standard deviation. It can also use
// Facet and LogX.
func Comparison(frame dataframe.DataFrame, columns Columns) *Figure {
	t, values, err := readValues("Comparison", frame, columns, "Value, Group", "Facet, LogX")
	if err != nil {
		return failed(err)
	}
	var runs tally
	return runs.note(t.facets(func(rows []int) *chart.Figure {
		dots := chart.Dots{X: chart.Axis{Label: spaced(t.Value), Log: t.LogX}}
		for group, rows := range t.groups.split(rows) {
			name := t.groups.names[group]
			dots.Rows = append(dots.Rows, runs.estimate(name, vec.Pick(values, rows), t.styles[name]))
		}
		return dots.Figure()
	}), spreadNote)
}

func (t *tally) estimate(name string, values []float64, style chart.Style) chart.Estimate {
	mean, deviation := t.summarize(values)
	return chart.Estimate{Name: name, Value: mean, Low: mean - deviation, High: mean + deviation, Samples: finiteOf(values), Style: style}
}

// Ablation draws how far each Group's Value lies from that of the baseline,
// which is one of the groups. With a Seed column each run is compared with the
// baseline's run of the same seed, and otherwise with the baseline's mean. Rows
// that share a seed, such as several tasks, are averaged first. It can also use Facet.
func Ablation(frame dataframe.DataFrame, columns Columns, baseline string) *Figure {
	t, values, err := readValues("Ablation", frame, columns, "Value, Group", "Seed, Facet")
	if err != nil {
		return failed(err)
	}
	base := slices.Index(t.groups.names, baseline)
	if base < 0 || len(t.groups.names) < 2 {
		return failf("column %q must hold the baseline %q and at least one other value; it holds %s", t.Group, baseline, listOf(t.groups.names))
	}
	seeds := t.levels(t.Seed)
	var runs, averaged tally
	f := t.facets(func(rows []int) *chart.Figure {
		groups := t.groups.split(rows)
		var references []float64 // one a seed
		for _, rows := range seeds.split(groups[base]) {
			mean, _ := averaged.summarize(vec.Pick(values, rows))
			references = append(references, mean)
		}
		if len(finiteOf(references)) == 0 {
			return failf("the baseline %q has no finite %s", baseline, t.Value).chart
		}
		dots := chart.Dots{X: chart.Axis{Label: "change in " + spaced(t.Value)}, Marks: []chart.Mark{{Name: baseline}}}
		for group, rows := range groups {
			if group != base {
				changes := changesFrom(references, seeds.split(rows), values, t.Seed != "", &averaged)
				dots.Rows = append(dots.Rows, runs.estimate(t.groups.names[group], changes, chart.Nth(0)))
			}
		}
		return dots.Figure()
	})
	runs.leftOut += averaged.leftOut
	return runs.note(f, spreadNote)
}

// changesFrom subtracts each seed's reference from the values in that seed's rows, or from their mean if paired.
func changesFrom(references []float64, seeds [][]int, values []float64, paired bool, averaged *tally) (changes []float64) {
	for seed, rows := range seeds {
		own := vec.Pick(values, rows)
		if paired {
			mean, _ := averaged.summarize(own)
			if own = []float64{mean}; math.IsNaN(mean) {
				continue
			}
		}
		for _, value := range own {
			changes = append(changes, value-references[seed])
		}
	}
	return changes
}
