package chain

import (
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

type inferredClasses struct {
	rates                    Rates[float64]
	posteriors, propensities []float64
	prior                    float64
	warnings                 []string
}

// A chainRecipe is one way to fit the chain. docs/methods.md gives the evidence for its numbers.
type chainRecipe struct {
	phase    string
	noise    float64
	prior    float64 // given, or where an estimate starts
	matching float64 // the weight of the prior-matching cost, which lapses halfway if the prior is not given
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
func inferClasses(f network.Fit) (inferred inferredClasses, err error) {
	if !f.Job.Prior.Known() {
		inferred, err = inferWithoutPrior(f)
	} else {
		inferred, err = chainRecipe{phase: "chain", noise: sharpNoise, prior: f.Job.Prior.Value, matching: 1}.fit(f)
	}
	if err != nil || inferred.rates.Start >= rarelyStarts {
		return inferred, err
	}
	if !f.Job.Prior.Known() {
		f.Job.Prior = inferred.estimate()
	}
	f.Job.Monitor.Expect(f.Settings.Steps)
	smoothed, err := chainRecipe{phase: "smoothed chain", noise: smoothNoise, prior: f.Job.Prior.Value, matching: 0.3}.fit(f)
	smoothed.prior, smoothed.warnings = inferred.prior, inferred.warnings
	return smoothed, err
}

// inferWithoutPrior fits from two sides, which the likelihood can seldom tell apart. Started from half of the rows, the class
// keeps whatever tends to follow the positives, since no label speaks against that. Grown from the labels, it can stop short.
// The first is usually closer, so it stands unless MLR, which ignores the order of the rows, sides with the second.
func inferWithoutPrior(f network.Fit) (inferredClasses, error) {
	wide, err := chainRecipe{phase: "chain", noise: sharpNoise, prior: 0.5}.fit(f)
	if err != nil || wide.prior > grown {
		return wide, err
	}
	f.Job.Monitor.Expect(f.Settings.Steps)
	share := f.Job.Data.LabeledShare()
	narrow, err := chainRecipe{
		phase: "narrow chain", noise: sharpNoise, prior: min(max(2*share, 0.01), (1+share)/2), matching: 1, shrink: 0.03,
	}.fit(f)
	if err != nil || wide.prior <= overreach*narrow.prior {
		return wide, err
	}
	chosen := wide
	// With too few labels for MLR there is no third opinion.
	if third, err := learn.OwnPrior(f.Job.Aside("checking the prior"), linear.MLR); err == nil && wide.prior > overreach*third.Value {
		chosen = narrow
	}
	chosen.warnings = []string{fmt.Sprintf("the labels allow both a prior of %.2g and one of %.2g, and %.2g was taken; give the prior if you know it",
		narrow.prior, wide.prior, chosen.prior)}
	return chosen, f.Job.Context.Err()
}

// fit works on its own copy of f. Its evidence network sees one row at a time: memory is the chain's job.
func (r chainRecipe) fit(f network.Fit) (inferredClasses, error) {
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
	err := f.Train(chainObjective(&f), func(step int) train.Phase {
		numbers := map[string]float64{"prior": r.prior, "pmc": r.matching, "shrink": r.shrink, "entropy": entropy}
		if !f.Job.Prior.Known() && 2*step >= f.Settings.Steps {
			numbers["pmc"] = 0
		}
		return train.Phase{Name: r.phase, Numbers: numbers}
	})
	if err != nil {
		return inferredClasses{}, err
	}

	evidence := make([]float64, data.Rows())
	f.Walk(func(row int, _ bool, _ []float32, logit float64) { evidence[row] = Evidence(logit) })
	out := inferredClasses{rates: RatesOf(f.Weights), posteriors: make([]float64, data.Rows()), propensities: make([]float64, data.Rows())}
	for _, rows := range data.Sequences {
		posteriors, propensities := Posterior(out.rates, vec.Pick(evidence, rows), vec.Pick(data.Labels, rows), r.prior)
		for t, row := range rows {
			out.posteriors[row], out.propensities[row] = posteriors[t], propensities[t]
		}
	}
	out.prior = data.PlausiblePrior(data.PopulationMean(out.posteriors))
	return out, nil
}

func chainObjective(f *network.Fit) train.Objective {
	return train.Objective{Key: "chain", Terms: []string{"label_cost", "pmc"}, Cost: func(b train.Batch) (*graph.Node, []*graph.Node) {
		_, logits := f.Classify(b.Weights, b)
		surprise, positive := Likelihood(b.Weights, Windows{
			Logits: logits, Labels: b.Columns["label"], Previous: b.Columns["previous"], Opens: b.Columns["opens"], Prior: b.Numbers["prior"], Steps: b.Steps,
		})
		// Dividing by the labels' entropy keeps the balance with the other terms however few labels there are.
		labelCost := graph.Div(risk.Mean(surprise, b.Mask), b.Numbers["entropy"])
		pmc := risk.PriorMatching(positive, b.Numbers["prior"], b.Mask)
		penalties := graph.Add(graph.Mul(b.Numbers["pmc"], pmc), graph.Mul(b.Numbers["shrink"], risk.Mean(positive, b.Mask)))
		return graph.Add(labelCost, penalties), []*graph.Node{labelCost, pmc}
	}}
}
