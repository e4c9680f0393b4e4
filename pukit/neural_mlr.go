package pukit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/pukit-go/pukit/internal/learn/linear"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/parallel"
	"github.com/pukit-go/pukit/internal/xla/train"
	"github.com/pukit-go/pukit/pukit/risk"
)

// NeuralMLR is [MLR] with a network in place of the line, so that its prior holds where the boundary is curved.
// Five networks each leave out a fifth of the rows. They are trained in rounds with the label frequency held, and after each
// round the frequency is fitted to the held-out scores. The model is their mean at the round with the best held-out likelihood.
// It assumes that positives are labeled completely at random, and needs five labeled rows.
type NeuralMLR struct {
	Prior float64 // 0 means that it is estimated
	// Training is for one network and one round: on tables Steps defaults to 100, Batch to 256 and LearningRate to 0.03.
	// Unless WeightDecay is set it falls from round to round, and Details gives the chosen one as "penalty".
	Training
}

// Traits implements [Learner].
func (l NeuralMLR) Traits() Traits { return Traits{Name: "Neural MLR", Prior: l.Prior} }

// Learn implements [Learner].
func (l NeuralMLR) Learn(job Job) (Result, error) {
	fitted, err := l.crossFit(job)
	if err != nil {
		return Result{}, err
	}
	return fitted.result(job), nil
}

// EstimatePrior implements [PriorEstimator]. It ignores the Prior field.
func (l NeuralMLR) EstimatePrior(job Job) (PriorEstimate, error) { return learnersOwnPrior(l, job) }

// neuralPenalties are the L2 penalties of the rounds, on the loss summed over the rows.
var neuralPenalties = []float64{3, 1, 0.3, 0.1, 0.03}

func (l NeuralMLR) crossFit(job Job) (best heldOutFit, err error) {
	data := job.Data
	if err := data.checkFoldable(); err != nil {
		return best, err
	}
	if l.EarlyStopping > 0 {
		return best, fmt.Errorf("EarlyStopping is %v, but it already stops by held-out rows; leave it out", l.EarlyStopping)
	}
	settings := l.or(Training{Steps: 100})
	if data.sequences == nil {
		settings = settings.or(Training{Batch: 256, LearningRate: 0.03})
	}
	folds := data.labeledFolds(linear.Folds, job.Seed)
	networks, err := foldNetworks(job, settings, folds)
	if err != nil {
		return best, err
	}
	job.monitor.expect(len(neuralPenalties))
	share := data.labeledShare()
	frequency := cmp.Or(job.givenFrequency(), min(2*share, (1+share)/2))
	for round, penalty := range neuralPenalties {
		decay := settingOr(l.WeightDecay, penalty/float64(data.Labeled()))
		fitted := heldOutFit{method: l.Traits().Name, members: make([]member, len(networks)), logits: make([]float64, data.Rows())}
		err := parallel.Each(job.Context, len(networks), func(fold int) (err error) {
			fitted.members[fold].Scorer, err = networks[fold].round(frequency, decay, fitted.logits)
			return err
		})
		if err != nil {
			return best, err
		}
		fitted.backend, fitted.details = networks[0].backend, map[string]float64{"penalty": decay}
		if err := fitted.calibrate(job); err != nil {
			return best, err
		}
		frequency = fitted.curve.Frequency
		job.Record(fmt.Sprintf("penalty %.2g", decay), map[string]float64{"cost": fitted.curve.Loss, "label_frequency": frequency})
		if round == 0 || fitted.curve.Loss < best.curve.Loss {
			best = fitted
		} else if round > 1 {
			break
		}
	}
	return best, nil
}

// A foldNetwork trains on all but one fold.
type foldNetwork struct {
	networkFit
	heldOut []int
	test    *Data // those rows
}

func foldNetworks(job Job, settings Training, folds []int) ([]*foldNetwork, error) {
	job.monitor = nil // the folds train side by side, and their steps are no part of the history
	all, err := newNetworkFit(job, settings)
	if err != nil {
		return nil, err
	}
	networks := make([]*foldNetwork, linear.Folds)
	for fold := range networks {
		n := &foldNetwork{networkFit: *all}
		n.rng = newRand(job.Seed, fmt.Sprint("network ", fold))
		n.start(all.body.Kind)
		n.column("label", indicator(job.Data.labels))
		n.rows = n.rows.Only(slices.DeleteFunc(span(0, len(folds)), func(place int) bool { return folds[all.order[place]] == fold }))
		n.heldOut = slices.DeleteFunc(span(0, len(folds)), func(row int) bool { return folds[row] != fold })
		n.test = job.Data.subset(n.heldOut)
		networks[fold] = n
	}
	return networks, nil
}

// round trains on, and writes the logits of the held-out rows.
func (n *foldNetwork) round(frequency, decay float64, logits []float64) (Scorer, error) {
	n.settings.WeightDecay = decay
	err := n.train(train.Objective{Key: "neural MLR", Cost: func(b train.Batch) (*graph.Node, []*graph.Node) {
		_, z := n.classify(b.Weights, b)
		return graph.Div(risk.Mean(risk.ModifiedLogistic(z, b.Numbers["frequency logit"], b.Columns["label"]), b.Mask), b.Numbers["share"]), nil
	}}, steady(map[string]float64{"frequency logit": boundedLogit(frequency), "share": n.job.Data.labeledShare()}))
	if err != nil {
		return nil, err
	}
	scorer := networkScorer{Scaler: n.scaler, Layers: n.body, Weights: n.weights}
	probabilities, err := scorer.Probabilities(n.test)
	for i, p := range probabilities {
		logits[n.heldOut[i]] = boundedLogit(p)
	}
	return scorer, err
}

// A heldOutFit is a set of models, and for each row a logit from those that did not train on it.
type heldOutFit struct {
	method, backend string
	members         []member
	logits          []float64
	curve           linear.Curve // takes the logits to the chance of a label
	labeled         int
	details         map[string]float64
}

func (f *heldOutFit) calibrate(job Job) (err error) {
	f.labeled = job.Data.Labeled()
	f.curve, err = linear.FitCurve(f.logits, indicator(job.Data.labels), job.givenFrequency())
	return err
}

// result averages the members' logits and puts them through the curve.
func (f heldOutFit) result(job Job) Result {
	read := readCurve(job, f.method, f.curve.Frequency, project(f.logits, func(z float64) float64 { return f.curve.Slope * z }))
	bias := f.curve.Shift + read.shift
	weights := slices.Repeat([]float64{f.curve.Slope / float64(len(f.members))}, len(f.members))
	return read.into(Result{
		Scorer: blendScorer{Members: f.members, Weights: weights, Bias: bias}, Backend: f.backend, Details: f.details,
		Probabilities: project(f.logits, func(z float64) float64 { return numeric.Sigmoid(f.curve.Slope*z + bias) }),
	})
}

// givenFrequency is the label frequency that the job's prior implies, or 0 if it has none.
func (j Job) givenFrequency() float64 {
	if j.Prior == 0 {
		return 0
	}
	return j.Data.frequencyAt(j.Prior)
}

func (d *Data) checkFoldable() error {
	if labeled := d.Labeled(); min(labeled, d.Rows()-labeled) < linear.Folds {
		return fmt.Errorf("%d rows are labeled and %d are not, and at least %d of each are needed", labeled, d.Rows()-labeled, linear.Folds)
	}
	return nil
}
