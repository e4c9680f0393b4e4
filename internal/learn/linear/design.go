// Package linear fits logistic regression and Modified Logistic Regression (MLR),
// in which P(s=1 | x) = σ(a)·σ(w·x + bias).
package linear

import (
	"context"
	"runtime"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/tensors"

	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/parallel"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/xla/engine"
)

// Folds is the number of models that are fitted side by side, each without one fold of the rows.
const Folds = sample.InnerFolds

// A design holds the scaled rows on the backend, in blocks that are padded to a few sizes,
// so that new data is seldom a new program.
type design struct {
	scaling
	rows        int
	size, width int // of a block: its rows, and the features with their padding
	depth       int // the blocks in a slab
	slabs       []slab
	shares      []share
	heldOut     []float64 // of the last evaluation
}

// A slab is the blocks of one call, of which the last ones may be unused.
type slab struct {
	features *tensors.Tensor // [depth, rows, width]
	targets  *tensors.Tensor // [depth, 1 + Folds, rows]: the target, then whether each model trains on the row
	count    *tensors.Tensor // of the blocks in use
	blocks   int             // the same
	output   []float32       // of the last evaluation
}

// A share is the slabs that one engine computes. An engine runs one call at a time, so large data has one for each core.
type share struct {
	engine     *engine.Engine
	from, to   int
	parameters *tensors.Tensor
}

const (
	// slabDepth spreads the cost of a call, in data that has more blocks than this.
	slabDepth = 8
	// shareNumbers is the least that repays opening another engine.
	shareNumbers = 1 << 20
)

// blockShape keeps a block within a core's cache, since the gradient reads it a second time.
func blockShape(features int) (rows, width int) {
	switch width = engine.Padded(features); {
	case features <= 8:
		return 1024, 8
	case width <= 128:
		return 1024, width
	}
	return 256, width
}

// newDesign's result must be freed.
func newDesign(ctx context.Context, e *engine.Engine, p Problem) (*design, error) {
	d := &design{rows: len(p.Targets), scaling: newScaling(numeric.Spreads(p.Columns)), depth: 1, heldOut: make([]float64, len(p.Targets))}
	if d.size, d.width = blockShape(len(d.varying)); e.CanLoop() && d.rows > slabDepth*d.size {
		d.depth = slabDepth
	}
	d.slabs, d.shares = make([]slab, (d.rows-1)/(d.depth*d.size)+1), make([]share, 1)
	if e.Name() == engine.CPU {
		d.shares = make([]share, max(min(d.rows*d.width/shareNumbers, runtime.GOMAXPROCS(0), len(d.slabs)), 1))
	}
	err := parallel.Each(ctx, len(d.shares), func(k int) (err error) {
		s, n := &d.shares[k], len(d.shares)
		*s = share{e, k * len(d.slabs) / n, (k + 1) * len(d.slabs) / n, engine.Zeros(d.width+2, lanes)}
		if k > 0 {
			if s.engine, err = engine.Acquire(ctx); err != nil {
				return err
			}
		}
		return d.load(*s, p)
	})
	if err != nil {
		d.free()
		return nil, err
	}
	return d, nil
}

func (d *design) load(s share, p Problem) error {
	features, targets := make([]float32, d.depth*d.size*d.width), make([]float32, d.depth*(1+Folds)*d.size)
	for i := s.from; i < s.to; i++ {
		first, blocks := i*d.depth*d.size, 0
		for ; blocks < d.depth && first+blocks*d.size < d.rows; blocks++ {
			d.fillBlock(features[blocks*d.size*d.width:][:d.size*d.width], targets[blocks*(1+Folds)*d.size:][:(1+Folds)*d.size], p, first+blocks*d.size)
		}
		uploaded, err := s.engine.Upload(features, d.depth, d.size, d.width)
		if err != nil {
			return err
		}
		d.slabs[i] = slab{
			uploaded, engine.Tensor(targets, d.depth, 1+Folds, d.size), engine.Tensor([]float32{float32(blocks)}),
			blocks, make([]float32, d.depth*blockOutputs(d.size, d.width)),
		}
	}
	return nil
}

func (d *design) fillBlock(features, targets []float32, p Problem, from int) {
	to := min(from+d.size, d.rows)
	clear(features[(to-from)*d.width:])
	clear(targets)
	for k, j := range d.varying {
		mean, factor := d.means[k], 1/d.scales[k]
		for i, v := range p.Columns[j][from:to] {
			features[i*d.width+k] = float32((v - mean) * factor)
		}
	}
	for i, target := range p.Targets[from:to] {
		targets[i] = float32(target)
		for fold := range Folds {
			if p.Folds[from+i] != fold {
				targets[(1+fold)*d.size+i] = 1
			}
		}
	}
}

func (d *design) free() {
	for _, s := range d.slabs {
		engine.Free(s.features, s.targets, s.count)
	}
	for k, s := range d.shares {
		if engine.Free(s.parameters); k > 0 && s.engine != nil {
			s.engine.Release()
		}
	}
}

// run fills the outputs of a share's slabs.
func (d *design) run(s share, theta []float64, a float64) error {
	features := len(d.means)
	err := engine.Fill(s.parameters, func(parameters []float32) {
		for fold := range Folds {
			for j, weight := range theta[fold*features:][:features] {
				parameters[j*lanes+fold] = float32(weight)
			}
			parameters[d.width*lanes+fold] = float32(theta[Folds*features+fold])
		}
		parameters[(d.width+1)*lanes] = float32(a)
	})
	for i := s.from; i < s.to && err == nil; i++ {
		var out []*tensors.Tensor
		if out, err = s.engine.Run(slabProgram, d.slabs[i].features, d.slabs[i].targets, d.slabs[i].count, s.parameters); err == nil {
			err = s.engine.Read(out[0], d.slabs[i].output)
			engine.Free(out...)
		}
	}
	return err
}

// evaluate is an [evaluator].
func (d *design) evaluate(ctx context.Context, theta []float64, a float64) (loss float64, gradient, heldOut []float64, err error) {
	if err := parallel.Each(ctx, len(d.shares), func(k int) error { return d.run(d.shares[k], theta, a) }); err != nil {
		return 0, nil, nil, err
	}
	features, sums := len(d.means), make([]float64, Folds*d.width+Folds+1)
	heldOut, outputs := d.heldOut[:0], blockOutputs(d.size, d.width)
	for _, s := range d.slabs { // in order, so that the sums do not depend on the number of cores
		for output := range slices.Chunk(s.output[:s.blocks*outputs], outputs) {
			for i, v := range output[:len(sums)] {
				sums[i] += float64(v)
			}
			for _, v := range output[len(sums):][:min(d.size, d.rows-len(heldOut))] {
				heldOut = append(heldOut, float64(v))
			}
		}
	}
	for fold := range Folds {
		gradient = append(gradient, sums[fold*d.width:][:features]...)
	}
	return sums[len(sums)-1], append(gradient, sums[Folds*d.width:][:Folds]...), heldOut, nil
}
