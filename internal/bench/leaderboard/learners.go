package main

import (
	"cmp"

	"github.com/pukit-go/pukit/internal/bench/cpu"
	"github.com/pukit-go/pukit/pukit"
)

// solveWithPukit runs every learner for tables with its defaults.
func solveWithPukit(p problem) (answers []answer, _ error) {
	for _, learner := range []pukit.Learner{
		pukit.Auto{}, pukit.MLR{}, pukit.NeuralMLR{}, pukit.ElkanNoto{}, pukit.VPU{}, pukit.Bagging{}, pukit.Spy{}, pukit.Logistic{}, pukit.PN{},
	} {
		answers = append(answers, p.fit(learner))
	}
	// Fit would repeat Auto's estimate for each of these learners, so they are given it and charged its time.
	auto := answers[0]
	prior := cmp.Or(auto.Prior, 0.5)
	needing := []pukit.Learner{pukit.UPU{Prior: prior}, pukit.NNPU{Prior: prior}, pukit.DistPU{Prior: prior}, pukit.ExtraTrees{Prior: prior}}
	if p.train.Sampling() == pukit.OneSample {
		needing = append(needing, estimated{pukit.SAREM{}, prior})
	}
	for _, learner := range needing {
		a := p.fit(learner)
		a.Seconds, a.Error = a.Seconds+auto.Seconds, cmp.Or(auto.Error, a.Error)
		answers = append(answers, a)
	}
	if p.prior == 0 {
		return answers, nil
	}
	for _, learner := range []pukit.Learner{pukit.Auto{Prior: p.prior}, pukit.NNPU{Prior: p.prior}, pukit.ExtraTrees{Prior: p.prior}, pukit.Oracle{}} {
		a := p.fit(learner)
		a.Given = true
		answers = append(answers, a)
	}
	return append(answers, p.fullyLabeled()), nil
}

// fullyLabeled is a second oracle, lest the first be an easy mark: the forest, with every positive labeled.
func (p problem) fullyLabeled() answer {
	p.train = pukit.Must(pukit.NewData(pukit.Table{Rows: rowsOf(p.train), Labels: p.train.Classes()}))
	a := p.fit(pukit.ExtraTrees{Prior: p.prior})
	a.Method, a.Chose, a.Given = "Oracle, forest", "", true
	return a
}

// estimated hands a learner a prior as Fit hands it an estimate. SAR-EM would hold on to one in its own field.
type estimated struct {
	pukit.Learner
	prior float64
}

func (e estimated) Traits() pukit.Traits {
	traits := e.Learner.Traits()
	traits.Prior = e.prior
	return traits
}

func (p problem) options() []pukit.Option {
	return []pukit.Option{pukit.Seed(p.seed), pukit.Quiet(), pukit.NoCache()}
}

func (p problem) fit(learner pukit.Learner) answer {
	a, began := answer{entry: entry{Library: "pukit", Method: learner.Traits().Name}}, cpu.Seconds()
	model, err := pukit.Fit(learner, p.train, p.options()...)
	if err == nil {
		a.Scores, err = model.Probabilities(p.test)
	}
	if a.Seconds = cpu.Seconds() - began; err != nil {
		a.Error = err.Error()
		return a
	}
	for _, score := range a.Scores {
		a.Called = append(a.Called, score > model.Threshold())
	}
	if a.Prior = model.Prior(); model.Method() != a.Method {
		a.Chose = model.Method()
	}
	return a
}
