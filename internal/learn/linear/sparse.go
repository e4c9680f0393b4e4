package linear

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/internal/infer/calibration"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/parallel"
	"github.com/pukit-go/pukit/internal/sample"
)

// perFold holds one number for each fold's model, so that one pass over the data serves them all.
type perFold [Folds]float64

func (p *perFold) add(factor float64, q *perFold) {
	p[0], p[1], p[2], p[3], p[4] = p[0]+factor*q[0], p[1]+factor*q[1], p[2]+factor*q[2], p[3]+factor*q[3], p[4]+factor*q[4]
}

// A sparseDesign is a [design] in plain Go that never expands a category or a text.
type sparseDesign struct {
	scaling
	Problem
	matrix  sample.Matrix
	weights []perFold   // for each column, on its own scale; later the gradient to them
	values  [][]perFold // for each value of a feature with a basis: its share of the logit; later the gradient to that
	rows    []perFold   // the logits; later the gradient to them
	heldOut []float64
}

// rowBlock keeps a block's logits in a core's cache, and fixes the order of every sum.
const rowBlock = 2048

func newSparseDesign(m sample.Matrix, p Problem) *sparseDesign {
	n := len(p.Targets)
	d := &sparseDesign{Problem: p, matrix: m, weights: make([]perFold, m.Width()), values: make([][]perFold, len(m)), rows: make([]perFold, n), heldOut: make([]float64, n)}
	var spreads []numeric.Spread
	for i, f := range m {
		if spreads = append(spreads, spreadsOf(f)...); f.Basis != nil {
			d.values[i] = make([]perFold, len(f.Basis.Vectors))
		}
	}
	d.scaling = newScaling(spreads)
	return d
}

func spreadsOf(f sample.Feature) []numeric.Spread {
	if f.Basis == nil {
		return numeric.Spreads([][]float64{f.Values})
	}
	counts, spreads, n := make([]float64, len(f.Basis.Vectors)), make([]numeric.Spread, f.Width()), float64(len(f.Values))
	for _, v := range f.Values {
		counts[int(v)]++
	}
	for i, vector := range f.Basis.Vectors {
		for k, j := range vector.Columns {
			v := vector.Values[k]
			spreads[j].Mean, spreads[j].SD = spreads[j].Mean+counts[i]*v, spreads[j].SD+counts[i]*v*v
		}
	}
	for j, sums := range spreads {
		mean := sums.Mean / n
		s := numeric.Spread{Mean: mean, SD: math.Sqrt(max(sums.SD/n-mean*mean, 0)), Span: 1}
		switch {
		case s.SD < 1e-7:
			s.SD = 0
		case f.Text: // TF-IDF has scaled the terms already, and this leaves them so
			s.Span = 1 / s.SD
		}
		spreads[j] = s
	}
	return spreads
}

// evaluate is an [evaluator].
func (d *sparseDesign) evaluate(ctx context.Context, theta []float64, a float64) (loss float64, gradient, heldOut []float64, err error) {
	width := len(d.varying)
	biases := perFold(theta[Folds*width:])
	clear(d.weights)
	for k, j := range d.varying {
		for fold := range Folds {
			d.weights[j][fold] = theta[fold*width+k] / d.scales[k]
		}
		biases.add(-d.means[k], &d.weights[j])
	}
	d.eachFeature(d.weighValues)
	blocks := (len(d.rows)-1)/rowBlock + 1
	losses, byBias := make([]float64, blocks), make([]perFold, blocks)
	parallel.For(blocks, func(b int) {
		from, to := b*rowBlock, min((b+1)*rowBlock, len(d.rows))
		d.forward(from, to, biases)
		losses[b], byBias[b] = d.differentiate(from, to, a)
	})
	d.eachFeature(d.backward)
	for b := 1; b < blocks; b++ {
		byBias[0].add(1, &byBias[b])
	}
	gradient = append(make([]float64, Folds*width, len(theta)), byBias[0][:]...)
	for k, j := range d.varying {
		for fold := range Folds {
			gradient[fold*width+k] = (d.weights[j][fold] - d.means[k]*byBias[0][fold]) / d.scales[k]
		}
	}
	return floats.Sum(losses), gradient, d.heldOut, ctx.Err()
}

func (d *sparseDesign) eachFeature(work func(f sample.Feature, weights, values []perFold)) {
	starts := make([]int, len(d.matrix)+1)
	for i, f := range d.matrix {
		starts[i+1] = starts[i] + f.Width()
	}
	parallel.For(len(d.matrix), func(i int) { work(d.matrix[i], d.weights[starts[i]:starts[i+1]], d.values[i]) })
}

func (*sparseDesign) weighValues(f sample.Feature, weights, values []perFold) {
	for i := range values {
		sum, vector := perFold{}, f.Basis.Vectors[i]
		for k, j := range vector.Columns {
			sum.add(vector.Values[k], &weights[j])
		}
		values[i] = sum
	}
}

func (d *sparseDesign) forward(from, to int, biases perFold) {
	logits, j := d.rows[from:to], 0
	for row := range logits {
		logits[row] = biases
	}
	for i, f := range d.matrix {
		for row, v := range f.Values[from:to] {
			if f.Basis == nil {
				logits[row].add(v, &d.weights[j])
			} else {
				logits[row].add(1, &d.values[i][int(v)])
			}
		}
		j += f.Width()
	}
}

// differentiate turns a block's logits into the gradient to them.
func (d *sparseDesign) differentiate(from, to int, a float64) (loss float64, byBias perFold) {
	likelihood := calibration.NewLikelihood(a)
	for row := from; row < to; row++ {
		logits := &d.rows[row]
		for fold, z := range logits {
			if fold == d.Folds[row] {
				d.heldOut[row], logits[fold] = z, 0
			} else {
				logits[fold], _ = likelihood.Add(z, d.Targets[row])
			}
		}
		byBias.add(1, logits)
	}
	return likelihood.Loss(), byBias
}

func (d *sparseDesign) backward(f sample.Feature, weights, values []perFold) {
	clear(weights)
	clear(values)
	for row, v := range f.Values {
		if f.Basis == nil {
			weights[0].add(v, &d.rows[row])
		} else {
			values[int(v)].add(1, &d.rows[row])
		}
	}
	for i, sum := range values {
		vector := f.Basis.Vectors[i]
		for k, j := range vector.Columns {
			weights[j].add(vector.Values[k], &sum)
		}
	}
}
