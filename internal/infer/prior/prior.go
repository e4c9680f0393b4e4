// Package prior owns the class prior: its value, range and source, and the ways to read it from held-out scores.
package prior

import (
	"strings"
)

// A Source says where a prior came from.
type Source int

// The sources.
const (
	// None means that there is no prior. A Value then only describes a model whose scores are no probabilities.
	None Source = iota
	Given
	Estimated
	// Counted means that true classes or known propensities gave it.
	Counted
	// Audited means that rows drawn at random were checked.
	Audited
)

// What a Counted prior is By. Model files hold these words.
const (
	TrueClasses  = "the true classes"
	Propensities = "the propensities"
)

const estimatedBy, audited = "estimated by ", "audited"

// A Prior is the share of positives in the population, with its source.
type Prior struct {
	Value        float64
	Low, High    float64 // its range, or 0
	Confidence   bool    // the range is a 95% confidence interval
	Source       Source
	By           string // the estimator, or else what the value is
	NoSignal     bool   // the held-out scores behind it predict the labels no better than chance
	Undetermined bool   // the value is no more than a guess, and the threshold does not rest on it
	Warnings     []string
}

// Of returns the prior that a user gave, which is none for 0.
func Of(value float64) Prior {
	if value == 0 {
		return Prior{}
	}
	return Prior{Value: value, Source: Given}
}

// Estimate returns the prior that a method found.
func Estimate(method string, value float64) Prior {
	return Prior{Value: value, Source: Estimated, By: method}
}

// Known reports whether it is a prior under which to train and evaluate.
func (p Prior) Known() bool { return p.Source != None }

// Origin names the source in words. [Parse] reads them.
func (p Prior) Origin() string {
	switch p.Source {
	case Given:
		return "given"
	case Estimated:
		return estimatedBy + p.By
	case Audited:
		return audited
	}
	return p.By
}

// Parse reads a prior as a model file holds it.
func Parse(value float64, origin string) Prior {
	method, estimated := strings.CutPrefix(origin, estimatedBy)
	switch {
	case origin == "given":
		return Of(value)
	case origin == audited:
		return Prior{Value: value, Source: Audited, By: "an audit", Confidence: true}
	case estimated && method != "VPU": // older files call VPU's mean score an estimate
		return Estimate(method, value)
	case origin == TrueClasses || origin == Propensities:
		return Prior{Value: value, Source: Counted, By: origin}
	}
	return Prior{Value: value, By: origin}
}
