package metric

import (
	"math"
	"slices"

	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
)

// An Event is a stretch of one sequence.
type Event struct {
	Rows []int
	Peak float64
	// Lead is the rows just before it, where it may truly have begun: half as many as its own, and none of an earlier event.
	Lead []int
}

// Events finds the stretches from a row above the threshold to the last such row before the probability falls to half
// of the threshold. So a probability that hovers about the threshold makes one event. Those of fewer rows than shortest are dropped.
func Events(sequences [][]int, probabilities []float64, threshold float64, shortest int) (events []Event) {
	for _, rows := range sequences {
		first, last, free := -1, -1, 0
		for t := 0; t <= len(rows); t++ {
			switch {
			case t < len(rows) && probabilities[rows[t]] > threshold:
				if last = t; first < 0 {
					first = t
				}
			case first >= 0 && (t == len(rows) || probabilities[rows[t]] <= threshold/2):
				if found := rows[first : last+1]; len(found) >= shortest {
					events = append(events, Event{found, slices.Max(vec.Pick(probabilities, found)), rows[max(free, first-len(found)/2):first]})
					free = last + 1
				}
				first = -1
			}
		}
	}
	return events
}

// EventScores are as pukit.EventScores documents.
type EventScores struct {
	Episodes, Events         int
	Recall, Precision, Delay float64
}

// ScoreEvents matches events with the runs of true positives. Any shared row is a match.
func ScoreEvents(data *sample.Sample, events []Event) EventScores {
	flagged, right := make([]bool, data.Rows()), 0.0
	for _, e := range events {
		for _, row := range e.Rows {
			flagged[row] = true
		}
		if slices.Contains(vec.Pick(data.Classes, e.Rows), true) {
			right++
		}
	}
	episodes := Events(data.Sequences, vec.Indicator(data.Classes), 0.5, 1)
	var delays []float64
	for _, e := range episodes {
		if delay := slices.Index(vec.Pick(flagged, e.Rows), true); delay >= 0 {
			delays = append(delays, float64(delay))
		}
	}
	s := EventScores{len(episodes), len(events), float64(len(delays)) / float64(len(episodes)), right / float64(max(len(events), 1)), math.NaN()}
	if slices.Sort(delays); delays != nil {
		s.Delay = (delays[(len(delays)-1)/2] + delays[len(delays)/2]) / 2
	}
	return s
}
