package chain

import (
	"cmp"
	"fmt"
	"math"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/learn/linear"
	"github.com/pukit-go/pukit/internal/learn/network"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/internal/xla/nn"
	"github.com/pukit-go/pukit/internal/xla/train"
	"github.com/pukit-go/pukit/pukit/risk"
)

// A chainRecipe is one way to fit the chain. docs/methods.md gives the evidence for its numbers.
type chainRecipe struct {
	phase    string
	noise    float64
	prior    float64 // given, or where an estimate starts
	matching float64 // the weight of the prior-matching cost, which lapses halfway if the prior is not given
	kept     []int   // places in the fit's order to train on; nil means all
	shrink   float64 // the cost of the share of positives
}

const (
	sharpNoise, smoothNoise = 0.3, 1.25
	// rarelyStarts is the rate "start" below which labels say little about where a run of positives begins.
	rarelyStarts = 0.4
	// grown is a prior so far above its start at 0.5 that the labels must have asked for it.
	grown = 0.6
	// overreach is how many times two other estimates the chain's prior must be for it to be set aside.
	overreach = 2
)

// inferClasses fits the chain, and fits it again with more smoothing if runs turn out to start unlabeled: the labels then
// cover a few stretches of a few sequences, and sharp evidence would learn those stretches and not the class.
func inferClasses(f network.Fit) (inferred Classes, err error) {
	if !f.Job.Prior.Known() {
		inferred, err = inferWithoutPrior(f)
	} else {
		inferred, err = chainRecipe{phase: "chain", noise: sharpNoise, prior: f.Job.Prior.Value, matching: 1}.fit(f)
	}
	if err != nil || inferred.Rates.Start >= rarelyStarts {
		return inferred, err
	}
	if !f.Job.Prior.Known() {
		f.Job.Prior = inferred.Prior
	}
	f.Job.Monitor.Expect(f.Settings.Steps)
	smoothed, err := chainRecipe{phase: "smoothed chain", noise: smoothNoise, prior: f.Job.Prior.Value, matching: 0.3}.fit(f)
	smoothed.Prior = inferred.Prior
	return smoothed, err
}

// inferWithoutPrior fits from two sides, which the likelihood can seldom tell apart. Started from half of the rows, the class
// keeps whatever tends to follow the positives, since no label speaks against that. Grown from the labels, it can stop short.
// The first is usually closer, so it stands unless MLR, which ignores the order of the rows, sides with the second.
func inferWithoutPrior(f network.Fit) (Classes, error) {
	wide, err := chainRecipe{phase: "chain", noise: sharpNoise, prior: 0.5}.fit(f)
	if err != nil || wide.Prior.Value > grown {
		return wide, err
	}
	f.Job.Monitor.Expect(f.Settings.Steps)
	share := f.Job.Data.LabeledShare()
	narrow, err := chainRecipe{
		phase: "narrow chain", noise: sharpNoise, prior: min(max(2*share, 0.01), (1+share)/2), matching: 1, shrink: 0.03,
	}.fit(f)
	if err != nil || wide.Prior.Value <= overreach*narrow.Prior.Value {
		return wide, err
	}
	chosen := wide
	// With too few labels for MLR there is no third opinion.
	if third, err := learn.OwnPrior(f.Job.Aside("checking the prior"), linear.MLR); err == nil && wide.Prior.Value > overreach*third.Value {
		chosen = narrow
	}
	chosen.Prior.Warnings = []string{fmt.Sprintf("the labels allow both a prior of %.2g and one of %.2g, and %.2g was taken; give the prior if you know it",
		narrow.Prior.Value, wide.Prior.Value, chosen.Prior.Value)}
	return chosen, f.Job.Context.Err()
}

// fit works on its own copy of f. Its evidence network sees one row at a time: memory is the chain's job.
func (r chainRecipe) fit(f network.Fit) (Classes, error) {
	data := f.Job.Data
	f.Settings.Width, f.Settings.Depth = 16, 1
	f.Settings.LearningRate, f.Settings.Noise, f.Settings.WeightDecay = 0.05, r.noise, 0.003
	f.Settings.EarlyStopping = 0 // its evidence is no classifier to take the risk of
	f.Start(nn.Hyperbolic)
	Init(f.Weights, r.prior)
	f.Column("label", vec.Indicator(data.Labels))
	f.Column("previous", data.PreviousLabels())
	f.Column("opens", vec.Indicator(data.Opens()))
	share := data.LabeledShare()
	entropy := -share*math.Log(share) - (1-share)*math.Log1p(-share)
	all, known := f.Rows, knownRates(data.Episodes)
	if r.kept != nil {
		f.Rows = all.Only(r.kept)
	}
	err := f.Train(chainObjective(&f), func(step int) train.Phase {
		numbers := map[string]float64{"prior": r.prior, "pmc": r.matching, "shrink": r.shrink, "entropy": entropy, "stay": known.Stay, "resume": known.Resume}
		if !f.Job.Prior.Known() && 2*step >= f.Settings.Steps {
			numbers["pmc"] = 0
		}
		return train.Phase{Name: r.phase, Numbers: numbers}
	})
	if err != nil {
		return Classes{}, err
	}

	f.Rows = all
	evidence := make([]float64, data.Rows())
	f.Walk(func(row int, _ bool, _ []float32, logit float64) { evidence[row] = Evidence(logit) })
	rates := RatesOf(f.Weights)
	rates.Stay, rates.Resume = cmp.Or(known.Stay, rates.Stay), cmp.Or(known.Resume, rates.Resume)
	return classesOf(data, Name, rates, evidence, Posterior(rates, evidence, data.Labels, data.Sequences, r.prior)), nil
}

func chainObjective(f *network.Fit) train.Objective {
	return train.Objective{Key: "chain", Terms: []string{"label_cost", "pmc"}, Cost: func(b train.Batch) (*graph.Node, []*graph.Node) {
		_, logits := f.Classify(b.Weights, b)
		surprise, positive := Likelihood(b.Weights, Windows{
			Logits: logits, Labels: b.Columns["label"], Previous: b.Columns["previous"], Opens: b.Columns["opens"], Prior: b.Numbers["prior"], Steps: b.Steps,
			Stay: b.Numbers["stay"], Resume: b.Numbers["resume"],
		})
		// Dividing by the labels' entropy keeps the balance with the other terms however few labels there are.
		labelCost := graph.Div(risk.Mean(surprise, b.Mask), b.Numbers["entropy"])
		pmc := risk.PriorMatching(positive, b.Numbers["prior"], b.Mask)
		penalties := graph.Add(graph.Mul(b.Numbers["pmc"], pmc), graph.Mul(b.Numbers["shrink"], risk.Mean(positive, b.Mask)))
		return graph.Add(labelCost, penalties), []*graph.Node{labelCost, pmc}
	}}
}
