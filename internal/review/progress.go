package review

import (
	"fmt"
	"slices"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/infer/audit"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
)

// Progress is how far a review has come.
type Progress struct {
	Read, Found int    // the rows that were answered, and the positives among them
	Unread      int    // the rows whose class is still unknown
	Answers     []bool // in the order of the rounds
	Random      []bool // for each of the answers, whether its row was drawn at random

	// Estimated is true once a random sample has been answered. Only then are the next two known, with 95% confidence intervals.
	Estimated bool
	Left      numeric.Interval // the positives among the unread rows
	Recall    numeric.Interval // the share of the unlabeled positives that has been found

	Warnings []string // about the sheets
}

// ProgressOf reads the data's record.
func ProgressOf(data *sample.Sample, warnings []string) Progress {
	entries := slices.DeleteFunc(slices.Clone(data.Entries), func(e sample.Entry) bool { return !e.Answered || data.Labels[e.Row] })
	slices.SortStableFunc(entries, sample.AsOffered)
	p := Progress{
		Read: len(entries), Found: data.Found(), Unread: vec.Count(vec.Map(vec.Span(0, data.Rows()), data.Unread)), Warnings: warnings,
		Answers: vec.Map(entries, func(e sample.Entry) bool { return e.Positive }), Random: vec.Map(entries, func(e sample.Entry) bool { return e.Ticket.Band > 0 }),
	}
	found := float64(p.Found)
	hidden := numeric.Interval{Value: found, Low: found, High: found}
	if p.Estimated = data.Audited() || p.Unread == 0; !p.Estimated {
		return p
	} else if p.Unread > 0 {
		hidden = audit.Hidden(data)
	}
	recall := func(hidden float64) float64 {
		if hidden == 0 {
			return 1
		}
		return found / hidden
	}
	p.Left = numeric.Interval{Value: hidden.Value - found, Low: hidden.Low - found, High: hidden.High - found}
	p.Recall = numeric.Interval{Value: recall(hidden.Value), Low: recall(hidden.High), High: recall(hidden.Low)}
	return p
}

// View shows the progress.
func (p Progress) View() display.View {
	card := display.Card{Title: "Review", Warnings: p.Warnings}
	card.Add("read", "%s, of which %s positive", display.Plural(p.Read, "row"), display.Count(p.Found))
	if p.Read > UsualBatch && !slices.Contains(p.Random[p.Read-UsualBatch:], true) {
		card.Add(fmt.Sprint("in the last ", UsualBatch), "%d positive", vec.Count(p.Answers[p.Read-UsualBatch:]))
	}
	card.Add("unread", "%s", display.Plural(p.Unread, "row"))
	if p.Estimated {
		card.Subtitle = "with 95% confidence intervals"
		card.Add("positives left", "%.0f (%.0f to %.0f)", p.Left.Value, p.Left.Low, p.Left.High)
		card.Add("recall so far", "%.0f%% (%.0f%% to %.0f%%)", 100*p.Recall.Value, 100*p.Recall.Low, 100*p.Recall.High)
	} else if p.Read > 0 {
		card.Notes = []string{"To learn how many positives are left, answer a random sample of the unread rows, from Review.Sample (--sample)."}
	}
	return card.View()
}

// String sums the progress up, as pukit.Show does in a terminal.
func (p Progress) String() string { return p.View().String() }
