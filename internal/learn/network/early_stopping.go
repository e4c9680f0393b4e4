package network

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/internal/xla/nn"
	"github.com/pukit-go/pukit/internal/xla/train"
)

const (
	// validationChecks is how often the held-out risk is taken in a run that goes its full length.
	validationChecks = 40
	// validationPatience is how many checks in a row may fail to improve on the best.
	validationPatience = 10
)

// An earlyStop keeps rows out of training, and remembers the weights with the lowest risk on them.
type earlyStop struct {
	fit *Fit
	// The held-out rows: their places in the fit's order, and their weights in the risk, which sum to the prior and to 1.
	places               []int
	positive, population []float64

	best  nn.Weights
	risk  float64
	stale int
}

// stopEarly changes the job to train on the rows that are not held out, and to keep its best weights.
func (f *Fit) stopEarly(job *train.Job) error {
	data, share := f.Job.Data, f.Settings.EarlyStopping
	parts, err := sample.Split{Test: share, Seed: f.Job.Seed}.Rows(data)
	if err != nil {
		return err
	}
	heldOut := make([]bool, data.Rows())
	for _, row := range parts[1] {
		heldOut[row] = true
	}
	s := &earlyStop{fit: f, risk: math.Inf(1)}
	var kept []int
	for place, row := range f.Order {
		if heldOut[row] {
			s.places = append(s.places, place)
		} else {
			kept = append(kept, place)
		}
	}
	if labeled := vec.Count(vec.Pick(data.Labels, parts[1])); !s.weigh() || labeled == data.Labeled() && data.Classes == nil {
		return fmt.Errorf("an EarlyStopping of %v holds out %d rows with %d of the %d labels, and both parts need labeled and unlabeled rows; change it, or leave it out",
			share, len(s.places), labeled, data.Labeled())
	}
	job.Rows = f.Rows.Only(kept)
	job.Watch = &train.Watch{Every: max(1, job.Steps/validationChecks), Check: s.check, Best: func() nn.Weights { return s.best }}
	return nil
}

// weigh takes the weights that the learner itself trains with, and reports whether the held-out rows can bear them.
func (s *earlyStop) weigh() bool {
	f, data := s.fit, s.fit.Job.Data
	column := func(name string) []float64 {
		return vec.Map(f.Rows.Columns[name], func(v float32) float64 { return float64(v) })
	}
	positive, population := vec.Pick(data.PositiveWeights(f.Job.Prior.Value), f.Order), vec.Pick(data.PopulationWeights(), f.Order)
	supervised := f.Rows.Columns["target"] != nil
	switch {
	case supervised:
		positive, population = column("target"), column("weight")
		floats.Mul(positive, population)
	case f.Rows.Columns["as positive"] != nil:
		positive = column("as positive")
	}
	prior := floats.Sum(positive) / floats.Sum(population)
	s.positive, s.population = vec.Pick(positive, s.places), vec.Pick(population, s.places)
	positives, rows := floats.Sum(s.positive), floats.Sum(s.population)
	if supervised {
		prior = positives / rows // targets count the held-out positives themselves
	}
	floats.Scale(prior/positives, s.positive)
	floats.Scale(1/rows, s.population)
	return positives > 0 && rows > 0
}

func (s *earlyStop) check(phase string, weights nn.Weights, terms map[string]float64) (stop bool) {
	risk := s.riskOf(weights)
	terms["validation_risk"] = risk
	switch {
	case phase == "warm-up": // the propensity is not trained yet
	case risk < s.risk:
		s.best, s.risk, s.stale = weights, risk, 0
	default:
		s.stale++
	}
	return s.stale >= validationPatience
}

// riskOf is the measure Risk. The training losses would not do: the log loss has no bound, so one
// held-out row can sway it, and the sigmoid loss rewards overconfidence.
func (s *earlyStop) riskOf(weights nn.Weights) float64 {
	f := s.fit
	stepper, head, opens := f.Body.Stepper(weights), ClassifierHead.Reader(weights), f.Job.Data.Opens()
	var onPositives, onNegatives float64
	for i, place := range s.places {
		if opens[f.Order[place]] || i > 0 && s.places[i-1] != place-1 {
			stepper.Reset()
		}
		p := numeric.Sigmoid(head(stepper.Step(f.Rows.Inputs[place*f.Rows.Width:][:f.Rows.Width])))
		onPositives += s.positive[i] * (1 - p) * (1 - p)
		onNegatives += (s.population[i] - s.positive[i]) * p * p
	}
	if f.Balanced {
		onPositives, onNegatives = onPositives/(2*f.Job.Prior.Value), onNegatives/(2*(1-f.Job.Prior.Value))
	}
	return onPositives + max(onNegatives, 0)
}
