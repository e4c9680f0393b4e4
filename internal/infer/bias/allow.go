package bias

import (
	"fmt"

	"github.com/pukit-go/pukit/internal/infer/calibration"
	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
)

// From this chance of a bias the model is corrected. Overlapping classes look much like a bias, and a correction would then spoil a good prior.
const evident = 0.9

const signOfBias = "the chance of a label does not level off, as when labels favour typical positives or the classes overlap"

// An Allowance is how a model that assumed SCAR should change. Labels that favour typical positives make
// the chance of a label rise without levelling off, so that MLR's curve takes the other positives for negatives.
type Allowance struct {
	Finding
	Threshold    float64 // before the Line; 0 leaves it
	Line         calibration.Line
	Prior        prior.Prior // its warnings are about the prior alone, since other learners inherit them
	Propensities []float64
	Warnings     []string
}

// Allow reads a model's held-out logits. A prior that was not estimated from them stays as it is.
func Allow(data *sample.Sample, logits []float64, p prior.Prior) Allowance {
	a, given := Allowance{Line: calibration.Identity, Prior: p}, 0.0
	if p.Source == prior.Given {
		given = p.Value
	}
	read, ok := readScores(data, logits, given)
	if !ok {
		return a
	}
	if a.Finding = read.finding(data); given != 0 && read.Tilted < likely {
		return a
	}
	a.Threshold = numeric.Sigmoid(read.Cut)
	corrects := read.Tilted >= evident && !data.CaseControl
	switch {
	case given == 0:
		a.reconsiderPrior(data, logits, read)
	case corrects:
		a.rescale(logits, read)
	}
	notice := "the probabilities and the threshold allow for biased labels"
	if !corrects {
		notice = fmt.Sprintf("the threshold is lowered to %.2g to allow for biased labels; if they are random, choose another", a.Line.Probability(a.Threshold))
	}
	if given != 0 {
		notice = signOfBias + ": " + notice
	}
	if read.Tilted >= likely {
		a.Warnings = []string{notice}
	}
	return a
}

// reconsiderPrior keeps the curve's own prior unless the reading speaks clearly against it.
func (a *Allowance) reconsiderPrior(data *sample.Sample, logits []float64, read Reading) {
	const advice = "; give the prior if you know it"
	p := &a.Prior
	taken, doubt := numeric.Clamp(p.Value, read.Low, read.High), ""
	switch {
	case data.CaseControl:
	case read.Tilted >= evident:
		taken = read.Prior
		doubt = fmt.Sprintf("%s: the prior allows for that, and is a rough %.2g where random labels would give %.2g", signOfBias, taken, p.Value)
	case !prior.Agree(taken, p.Value):
		doubt = fmt.Sprintf("the labels leave the prior in doubt, from about %.2g to %.2g: the curve that fits best gives %.2g, and %.2g is taken",
			read.Low, read.High, p.Value, taken)
	}
	if doubt != "" {
		p.Value = data.PlausiblePrior(taken)
		p.Warnings = append(prior.DoubtFewLabels(data, p.Value), doubt+advice)
		a.rescale(logits, read)
	}
	if read.Tilted >= likely && (read.Tilted < evident || data.CaseControl) {
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s: the prior may be as high as %.2g%s", signOfBias, max(read.High, p.Value), advice))
	}
}

// rescale takes the reading's curve for the prior. The order of the rows stays, and so do those called positive.
func (a *Allowance) rescale(logits []float64, read Reading) {
	var propensity func(float64) float64
	if a.Line.Slope, a.Line.Shift, propensity = read.Under(a.Prior.Value); read.Tilted >= evident {
		a.Propensities = vec.Map(logits, propensity)
	}
}
