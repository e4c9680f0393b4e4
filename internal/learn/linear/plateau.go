package linear

import "github.com/pukit-go/pukit/internal/numeric"

// Plateau fits MLR's curve to held-out logits from any model, and returns the label frequency at which it levels off.
func Plateau(logits, labels []float64) (float64, error) {
	c, err := calibrate(logits, labels, 0)
	return numeric.Sigmoid(c.a), err
}
