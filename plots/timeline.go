package plots

import (
	"cmp"
	"slices"

	"github.com/pukit-go/pukit/internal/chart"
	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/pukit"
)

// Timeline draws sequences end to end: the true class where it is known, the
// labels, and each model's probability with its threshold. With a nil model it
// draws the data alone.
//
// It shows whole sequences, from the first that has a label, until it has about
// a thousand rows. Choose others with [pukit.Data.Subset]. Rows are evenly spaced, and if the data has
// times the axis gives each marked row's. [Figure.Sensors] adds features.
func Timeline(model *pukit.Model, data *pukit.Data, others ...*pukit.Model) *Figure {
	models := others
	if model != nil {
		models = slices.Concat([]*pukit.Model{model}, others)
	}
	if err := cmp.Or(checkModels(models...), checkData(data)); err != nil {
		return failed(err)
	}
	return timeline{models: models, data: data}.draw()
}

// Sensors draws numeric features under the probabilities of a [Timeline]. It draws the figure anew, so call it before other adjustments.
func (f *Figure) Sensors(features ...string) *Figure {
	switch {
	case f.Err() != nil:
	case f.timeline == nil:
		*f = *failf("only a timeline can show sensors; make one with Timeline")
	default:
		*f = *timeline{f.timeline.models, f.timeline.data, slices.Concat(f.timeline.sensors, features)}.draw()
	}
	return f
}

type timeline struct {
	models  []*pukit.Model
	data    *pukit.Data
	sensors []string
}

func (t timeline) draw() *Figure {
	models, data := t.models, t.data
	sequences := data.Sequences()
	if sequences == nil {
		return failed(errNoSequences)
	}
	first, end := sequencesToShow(sequences, data.Labels(), data.Classes())
	shown, err := data.Subset(slices.Concat(sequences[first:end]...))
	if err != nil {
		return failed(err)
	}
	drawn := chart.Timeline{XLabel: "row, in time order"}
	if drawn.Times = shown.Times(); drawn.Times != nil {
		drawn.XLabel = "time"
	}
	for _, rows := range shown.Sequences()[1:] {
		drawn.Breaks = append(drawn.Breaks, rows[0])
	}
	if classes := shown.Classes(); classes != nil {
		drawn.Strips = []chart.Strip{{Name: "true class", On: classes, Style: chart.UnlabeledPositive, Behind: true}}
	}
	drawn.Strips = append(drawn.Strips, chart.Strip{Name: "labeled", On: shown.Labels(), Style: chart.Labeled, Behind: drawn.Strips == nil})
	for i, name := range modelNames(models) {
		probabilities, err := models[i].Probabilities(shown)
		if err != nil {
			return failed(err)
		}
		drawn.Tracks = append(drawn.Tracks, chart.Track{Name: name, Values: probabilities, Threshold: models[i].Threshold()})
	}
	for _, name := range t.sensors {
		values, err := shown.Values(name)
		if err != nil {
			return failed(err)
		}
		drawn.Tracks = append(drawn.Tracks, chart.Track{Name: name, Label: "value", Values: values, Sensor: true})
	}
	f := drawn.Figure()
	if end-first > 1 {
		f.Note("Sequences %d to %d of %s, parted by vertical lines.", first+1, end, display.Count(len(sequences)))
	} else if len(sequences) > 1 {
		f.Note("Sequence %d of %s.", end, display.Count(len(sequences)))
	}
	if len(models) > 0 {
		f.Note("Shaded: %s. Dashed: the threshold.", map[bool]string{true: "true positives", false: "labeled rows"}[len(drawn.Strips) == 2])
	}
	return &Figure{chart: f, timeline: &t}
}

// sequencesToShow returns a half-open range: all sequences if they fit, else some from the first with a label or, failing that, a positive.
func sequencesToShow(sequences [][]int, labels, classes []bool) (first, end int) {
	const mostRows, mostSequences = 1000, 25
	if len(labels) <= mostRows && len(sequences) <= mostSequences {
		return 0, len(sequences)
	}
	marked := labels
	if !slices.Contains(labels, true) && classes != nil {
		marked = classes
	}
	first = max(0, slices.IndexFunc(sequences, func(rows []int) bool { return slices.Contains(vec.Pick(marked, rows), true) }))
	rows := len(sequences[first])
	for end = first + 1; end < min(len(sequences), first+mostSequences) && rows+len(sequences[end]) <= mostRows; end++ {
		rows += len(sequences[end])
	}
	return first, end
}
