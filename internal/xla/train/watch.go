package train

import (
	"slices"

	"github.com/pukit-go/pukit/internal/xla/engine"
	"github.com/pukit-go/pukit/internal/xla/nn"
)

// A Watch looks at the weights now and then, to stop training early.
type Watch struct {
	Every int // steps between checks; the last step is checked too
	// Check may add to the terms that are recorded for the step, and may keep the weights.
	Check func(phase string, weights nn.Weights, terms map[string]float64) (stop bool)
	Best  func() nn.Weights // the result of training; nil means the last step's weights
}

func (r *run) watches(step int) bool {
	return r.Watch != nil && ((step+1)%r.Watch.Every == 0 || step+1 == r.Steps)
}

func (r *run) watch(step int, phase string, terms map[string]float64) error {
	if !r.watches(step) {
		return nil
	}
	flat, err := engine.Values(r.weights)
	if err == nil {
		r.stopped = r.Watch.Check(phase, r.layout.unflatten(flat), terms)
	}
	return err
}

// Only returns the rows at the given rising places. A sequence is cut where rows are left out.
func (r Rows) Only(places []int) Rows {
	out := Rows{Width: r.Width, Columns: map[string][]float32{}}
	starts := []int{0}
	for _, length := range r.Lengths {
		starts = append(starts, starts[len(starts)-1]+length)
	}
	for i, place := range places {
		out.Inputs = append(out.Inputs, r.Inputs[place*r.Width:][:r.Width]...)
		for name, column := range r.Columns {
			out.Columns[name] = append(out.Columns[name], column[place])
		}
		if r.Rare != nil {
			out.Rare = append(out.Rare, r.Rare[place])
		}
		if r.Lengths != nil {
			if _, opens := slices.BinarySearch(starts, place); opens || i == 0 || places[i-1] != place-1 {
				out.Lengths = append(out.Lengths, 0)
			}
			out.Lengths[len(out.Lengths)-1]++
		}
	}
	return out
}
