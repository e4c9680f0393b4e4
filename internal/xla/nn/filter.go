package nn

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"
)

// Transitions holds the unnormalised weight of each move of a two-state chain into each row.
// Each is [chains, steps*batch].
type Transitions struct {
	Enter, Stay   *Node // to positive, from negative and from positive
	Remain, Leave *Node // to negative, from negative and from positive
}

// Filter runs the forward algorithm from a negative state. It returns each row's probability
// of being positive given the rows so far, and the normaliser of that step.
func Filter(t Transitions, steps int) (positive, normaliser *Node) {
	inputs, chains := []*Node{t.Enter, t.Stay, t.Remain, t.Leave}, t.Enter.Shape().Dim(0)
	scanned := scan{steps: steps, units: chains, next: func(m *Node, x, _ []*Node) *Node {
		return Div(filterStep(m, x))
	}}.over(inputs)
	before := withGradient(scanned, inputs, func(v *Node) []*Node {
		weight, total := filterStep(scanned, inputs)
		m := Div(weight, total)
		byPositive, byNegative := Div(OneMinus(m), total), Neg(Div(m, total))
		byBefore := Add(Mul(byPositive, Sub(t.Stay, t.Enter)), Mul(byNegative, Sub(t.Leave, t.Remain)))
		fromLater := scan{steps: steps, units: chains, backwards: true, next: func(later *Node, x, _ []*Node) *Node {
			return Add(x[0], Mul(later, x[1]))
		}}.over([]*Node{v, byBefore})
		byPositive, byNegative = Mul(fromLater, byPositive), Mul(fromLater, byNegative)
		wasNegative := OneMinus(scanned)
		return []*Node{Mul(byPositive, wasNegative), Mul(byPositive, scanned), Mul(byNegative, wasNegative), Mul(byNegative, scanned)}
	})
	weight, total := filterStep(before, inputs)
	return Div(weight, total), total
}

func filterStep(m *Node, x []*Node) (positive, total *Node) {
	other := Sub(Const(m.Graph(), float32(1)), m)
	positive = Add(Mul(other, x[0]), Mul(m, x[1]))
	return positive, Add(positive, Add(Mul(other, x[2]), Mul(m, x[3])))
}
