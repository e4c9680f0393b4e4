package nn

import "github.com/pukit-go/pukit/internal/simd"

// A Stepper applies a stack to one row after another, without a graph. Prediction thus loads no
// backend, compiles nothing, and holds one row's worth of memory however long the sequence.
type Stepper struct{ layers []stepLayer }

type stepLayer interface {
	Step(x []float32) []float32
	Reset()
}

// Stepper returns a stepper at the start of a sequence.
func (l Layers) Stepper(w Weights) *Stepper {
	s := &Stepper{make([]stepLayer, l.Depth)}
	for i := range s.layers {
		stacked := func(part string) (values []float32) {
			for _, gate := range l.gates() {
				values = append(values, w[l.name(i, gate, part)].Values...)
			}
			return values
		}
		input := simd.NewMatrix(stacked("input"), l.inputsOf(i))
		if l.Kind == GRU {
			s.layers[i] = simd.NewGRU(input, simd.NewMatrix(stacked("state"), l.Width), stacked("bias"), w[l.name(i, "candidate", "state_bias")].Values)
		} else {
			s.layers[i] = &denseLayer{l.Kind, input, stacked("bias"), make([]float32, l.Width)}
		}
	}
	return s
}

// Reset starts a new sequence.
func (s *Stepper) Reset() {
	for _, layer := range s.layers {
		layer.Reset()
	}
}

// Step reads the next row and returns the stack's units, which are valid until the next call.
func (s *Stepper) Step(x []float32) []float32 {
	for _, layer := range s.layers {
		x = layer.Step(x)
	}
	return x
}

type denseLayer struct {
	kind         Kind
	input        simd.Matrix
	bias, output []float32
}

func (*denseLayer) Reset() {}

func (l *denseLayer) Step(x []float32) []float32 {
	copy(l.output, l.bias)
	l.input.AddProduct(l.output, x)
	if l.kind == Hyperbolic {
		simd.Tanh(l.output)
		return l.output
	}
	for j, v := range l.output {
		l.output[j] = max(v, 0)
	}
	return l.output
}

// Reader returns the head as a function of one row's groups of units.
func (h Head) Reader(w Weights) func(groups ...[]float32) float64 {
	weights, bias := w[h.weight()].Values, w.Number(h.Bias())
	return func(groups ...[]float32) float64 {
		logit, rest := bias, weights
		for _, units := range groups {
			logit += float64(dot(rest[:len(units)], units))
			rest = rest[len(units):]
		}
		return logit
	}
}
