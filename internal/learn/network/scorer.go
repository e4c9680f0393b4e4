package network

import (
	"cmp"
	"context"
	"errors"

	"github.com/pukit-go/pukit/internal/model"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/parallel"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/xla/nn"
)

func init() { model.Register[Scorer]("network") }

// A Scorer runs a built-in network in plain Go.
type Scorer struct {
	Scaler  nn.Scaler  `json:"scaler"`
	Layers  nn.Layers  `json:"layers"`
	Weights nn.Weights `json:"weights"`
}

// Probabilities implements [model.Scorer].
func (s Scorer) Probabilities(data *sample.Sample) ([]float64, error) {
	if s.Facts().ReadsPast && data.Sequences == nil {
		return nil, model.ErrNoSequences
	}
	probabilities, order, opens := make([]float64, data.Rows()), data.Order(), data.Opens()
	// Each core takes a stretch of rows. One begins only where a sequence does.
	const stretchRows = 1 << 14
	starts := []int{0}
	for place := stretchRows; place < len(order); place++ {
		if data.Sequences == nil || opens[order[place]] {
			starts, place = append(starts, place), place+stretchRows
		}
	}
	starts = append(starts, len(order))
	return probabilities, parallel.Each(context.Background(), len(starts)-1, func(i int) error {
		read, stepper, head := s.Scaler.Reader(data.Matrix().Dense()), s.Layers.Stepper(s.Weights), ClassifierHead.Reader(s.Weights)
		for _, row := range order[starts[i]:starts[i+1]] {
			if opens[row] {
				stepper.Reset()
			}
			probabilities[row] = numeric.Sigmoid(head(stepper.Step(read(row))))
		}
		return nil
	})
}

// Check implements [model.Checked].
func (s Scorer) Check(columns int) error {
	if s.Layers.Inputs != s.Scaler.Outputs() {
		return errors.New("its network does not match its scaling")
	}
	return cmp.Or(s.Scaler.Check(columns), s.Layers.Check(s.Weights), ClassifierHead.Check(s.Weights, s.Layers.Outputs()))
}

// Facts implements [model.Checked].
func (s Scorer) Facts() model.Facts {
	return model.Facts{ReadsPast: s.Layers.Kind == nn.GRU && s.Layers.Depth > 0}
}
