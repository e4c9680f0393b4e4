package linear

import "github.com/pukit-go/pukit/internal/numeric"

// A Curve says that P(s=1) = Frequency·σ(Slope·logit + Shift), with this loss for each labeled row.
type Curve struct {
	Slope, Shift, Frequency, Loss float64
}

// FitCurve fits MLR's curve to held-out logits from any model, with the label frequency held unless it is 0.
func FitCurve(logits, labels []float64, frequency float64) (Curve, error) {
	c, err := calibrate(logits, labels, min(frequency, 1-1e-6))
	return Curve{c.slope, c.shift, numeric.Sigmoid(c.a), c.loss}, err
}
