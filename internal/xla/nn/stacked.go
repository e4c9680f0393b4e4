package nn

import (
	"maps"
	"slices"
	"strings"
)

// gruStacks lists the matrices that training holds one above the other, so that one product serves all gates.
// The input's parts line up with the first three of the bias, and the state's with its last three.
var gruStacks = map[string][]string{
	"gates_input": {"candidate_input", "reset_input", "update_input"},
	"gates_bias":  {"candidate_bias", "reset_bias", "update_bias", "candidate_state_bias"},
	"gates_state": {"reset_state", "update_state", "candidate_state"},
}

// Stacked returns the weights as graphs take them, with the gates of every GRU in one matrix.
func (w Weights) Stacked() Weights {
	stacked := maps.Clone(w)
	for _, layer := range w.layersWith("candidate_state_bias") {
		for name, parts := range gruStacks {
			var all Matrix
			for _, part := range parts {
				m := w[layer+part]
				all = Matrix{all.Rows + m.Rows, m.Columns, append(all.Values, m.Values...)}
				delete(stacked, layer+part)
			}
			stacked[layer+name] = all
		}
	}
	return stacked
}

// Unstacked undoes [Weights.Stacked].
func (w Weights) Unstacked() Weights {
	unstacked := maps.Clone(w)
	for _, layer := range w.layersWith("gates_state") {
		for name, parts := range gruStacks {
			all := w[layer+name]
			for k, values := range slices.Collect(slices.Chunk(all.Values, len(all.Values)/len(parts))) {
				unstacked[layer+parts[k]] = Matrix{all.Rows / len(parts), all.Columns, values}
			}
			delete(unstacked, layer+name)
		}
	}
	return unstacked
}

// layersWith returns how the names of the layers that have the part begin.
func (w Weights) layersWith(part string) (layers []string) {
	for name := range w {
		if layer, found := strings.CutSuffix(name, "/"+part); found {
			layers = append(layers, layer+"/")
		}
	}
	return layers
}
