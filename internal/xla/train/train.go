// Package train is the one trainer of every network learner: Adam on random batches, with
// networks that can be frozen by phase.
//
// Batches are drawn in Go and every number is an input, so a compiled step depends only on the
// objective and the shapes. Fits that differ in data, prior, seed or cost weights share it.
package train

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"

	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/parallel"
	"github.com/pukit-go/pukit/internal/xla/engine"
	"github.com/pukit-go/pukit/internal/xla/nn"
)

// A Batch is what an objective sees of one step.
type Batch struct {
	Inputs   *graph.Node            // [inputs, rows], with noise
	Mask     *graph.Node            // [rows]: each row's weight, 0 on padding
	Columns  map[string]*graph.Node // each [rows]
	Numbers  map[string]*graph.Node // scalars, from the step's Phase
	Steps    int                    // of time in a window; rows are time-major
	Weights  nn.Nodes
	Snapshot nn.Nodes // the weights at the last Phase that asked for them; no gradient reaches these
}

// An Objective builds the cost to descend, and terms to record. A term named "cost"
// is recorded in place of the cost.
type Objective struct {
	Key   string // equal keys promise equal graphs
	Terms []string
	Cost  func(Batch) (cost *graph.Node, terms []*graph.Node)
}

// A Phase is the plan for one step. All phases of a job give the same names in Numbers.
type Phase struct {
	Name     string
	Frozen   []string // networks that stand still
	Numbers  map[string]float64
	Snapshot bool // copy the weights before this step
}

// A Job is one run of training.
type Job struct {
	Objective    Objective
	Plan         func(step int) Phase
	Weights      nn.Weights // to start from
	Gated        bool       // the weights hold GRUs, whose gates the objective reads stacked
	Rows         Rows
	InputWeights string // the matrix that reads the inputs, if these may be padded with zeros to share a program
	Steps        int
	Batch        int     // windows, or rows of a table
	Window       int     // 1 for a table
	LearningRate float64 // falls linearly to zero
	Noise        float64 // the standard deviation added to the inputs
	Decay        func(name string) float64
	Rand         *rand.Rand
	Record       func(phase string, terms map[string]float64) // is told of each step
	Watch        *Watch                                       // may be nil
}

// Run trains and returns the last step's weights, or those that the job's Watch chose.
func Run(ctx context.Context, e *engine.Engine, job Job) (nn.Weights, error) {
	r := newRun(e, job)
	defer r.free()
	now, next := r.newBurst(), r.newBurst()
	defer now.free()
	defer next.free()
	if err := r.draw(now, 0); err != nil {
		return nil, err
	}
	for ; len(now.phases) > 0 && !r.stopped; now, next = next, now {
		if err := parallel.Do(ctx, func() error { return r.advance(now) }, func() error { return r.draw(next, now.end()) }); err != nil {
			return nil, err
		}
	}
	if job.Watch != nil && job.Watch.Best() != nil {
		return job.Watch.Best(), nil
	}
	flat, err := engine.Values(r.weights)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(flat, notFinite) {
		return nil, r.diverged(job.Steps, "a weight is not finite")
	}
	return r.layout.unflatten(flat), nil
}

type run struct {
	Job
	engine           *engine.Engine
	program          engine.Program
	layout           layout
	columns, numbers []string
	batcher          *batcher
	clock            adamClock
	burstSteps       int
	planned          *Phase // of the next step to draw
	stopped          bool   // by the Watch

	weights, first, second, snapshot, decay *tensors.Tensor
}

func newRun(e *engine.Engine, job Job) *run {
	if job.Gated {
		job.Weights = job.Weights.Stacked()
	}
	r := &run{
		Job: job, engine: e, layout: newLayout(job), clock: adamClock{},
		columns: slices.Sorted(maps.Keys(job.Rows.Columns)), numbers: slices.Sorted(maps.Keys(job.Plan(0).Numbers)),
	}
	r.program = engine.Program{
		Key:   fmt.Sprint("train", job.Objective.Key, job.Window, r.layout.names, r.layout.shapes, r.columns, r.numbers),
		Build: r.burstGraph,
	}
	start := r.layout.flatten(job.Weights)
	r.batcher, r.burstSteps = newBatcher(job, r.columns), 1
	if e.CanLoop() {
		r.burstSteps = burstSteps(job.Batch*job.Window, job.inputs(), len(start))
	}
	zeros, decay := make([]float32, len(start)), make([]float32, len(start))
	r.layout.each(func(name string, _, _, from, to int) {
		for i := from; i < to; i++ {
			decay[i] = float32(job.Decay(name))
		}
	})
	r.weights, r.snapshot, r.decay = engine.Tensor(start), engine.Tensor(start), engine.Tensor(decay)
	r.first, r.second = engine.Tensor(zeros), engine.Tensor(zeros)
	return r
}

// inputs is the number that the graph sees.
func (j Job) inputs() int {
	if j.InputWeights == "" {
		return j.Rows.Width
	}
	return engine.Padded(j.Rows.Width)
}

func (r *run) free() { engine.Free(r.weights, r.first, r.second, r.snapshot, r.decay) }

// advance makes a burst's steps, and records them.
func (r *run) advance(b *burst) error {
	if b.phases[0].Snapshot {
		now, err := engine.Values(r.weights)
		if err != nil {
			return err
		}
		engine.Free(r.snapshot)
		r.snapshot = engine.Tensor(now)
	}
	out, err := r.engine.Run(r.program, r.weights, r.first, r.second, r.snapshot, r.decay, b.inputs, b.columns, b.controls, b.count)
	if err != nil {
		return err
	}
	values, err := engine.Values(out[3])
	engine.Free(r.weights, r.first, r.second, out[3])
	r.weights, r.first, r.second = out[0], out[1], out[2]
	if err != nil {
		return err
	}
	names := append([]string{"cost"}, r.Objective.Terms...)
	for i, phase := range b.phases {
		step, terms := b.first+i, map[string]float64{}
		for k, v := range values[i*len(names):][:len(names)] {
			if notFinite(v) {
				return r.diverged(step+1, fmt.Sprintf("%q is %v", names[k], v))
			}
			terms[names[k]] = float64(v)
		}
		if err := r.watch(step, phase.Name, terms); err != nil {
			return err
		}
		r.Record(phase.Name, terms)
	}
	return nil
}

func (r *run) diverged(step int, sign string) error {
	return fmt.Errorf("training diverged at step %d of %d, where %s; lower LearningRate, which is %v, or the cost weights",
		step, r.Steps, sign, r.LearningRate)
}

func notFinite(v float32) bool { return !numeric.Finite(float64(v)) }
