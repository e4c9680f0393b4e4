package train

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/pkg/core/tensors"

	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/parallel"
	"github.com/pukit-go/pukit/internal/xla/engine"
	"github.com/pukit-go/pukit/internal/xla/nn"
	"github.com/pukit-go/pukit/pukit/learn"
	"github.com/pukit-go/pukit/pukit/risk"
)

// Run trains on from the weights as they stand, with a fresh optimiser.
func (t *Trainer) Run(objective Objective) error {
	acquire := engine.Acquire
	if t.notes.readsImage {
		acquire = engine.AcquireWide
	}
	e, err := acquire(t.Job.Context)
	if err != nil {
		return err
	}
	defer e.Release()
	own := *t // early stopping holds rows out of this run only
	r := &run{Trainer: &own, Objective: objective, engine: e, clock: map[string]int{}, schedule: t.Job.Rand("schedule"), seeds: t.Job.Rand("draws")}
	defer func() { engine.Free(r.vectors[:]...) }()
	if err := r.start(); err != nil {
		return err
	}
	weights, err := r.train()
	if err == nil {
		t.Weights = weights
	}
	return err
}

// A run is one call of [Trainer.Run].
type run struct {
	*Trainer
	Objective
	engine  *engine.Engine
	program engine.Program
	layout  layout
	vectors [vectors]*tensors.Tensor

	width          int      // of the inputs, with their padding
	numbers, names []string // of each step's numbers, and of the terms that it records
	running        []string // the weights that are statistics

	batcher         *batcher
	schedule, seeds *rand.Rand
	clock           map[string]int // each part's updates so far
	burstSteps      int
	planned         *Phase // of the next step to draw

	updated map[string][]float64 // by a risk.Updated
	stop    *earlyStop           // nil without early stopping
}

func (r *run) start() error {
	if err := r.check(); err != nil {
		return err
	}
	if err := cmp.Or(r.update(0, r.Weights), r.checkColumns(), r.holdOutForStopping()); err != nil {
		return err
	}
	r.numbers, r.Weights = slices.Sorted(maps.Keys(r.plan(0).Numbers)), maps.Clone(r.Weights)
	known := len(r.Weights)
	if err := r.traceCost(r.inputs.Columns, r.Weights, r.Rand); err != nil {
		return err
	}
	padded := r.notes.inputWeights
	if len(r.Weights) > known && !r.bearsPadding() {
		padded = ""
	}
	if r.layout, r.width = newLayout(r.Weights, padded), r.inputs.Columns; padded != "" {
		r.width = engine.Padded(r.width)
	}
	start := r.layout.flatten(r.Weights)
	r.program, r.batcher, r.burstSteps = engine.NewProgram(r.burstGraph), r.newBatcher(), 1
	if r.engine.CanLoop() && !r.notes.readsImage { // a convolution's step is long, and faster outside a loop
		r.burstSteps = burstSteps(r.Training.Batch*r.Training.Window, r.width, len(start))
	}
	blank := make([]float32, len(start))
	for i, values := range [vectors][]float32{weightsAt: start, firstAt: blank, secondAt: blank, teacherAt: start, snapshotAt: start, decayAt: r.decays(len(start))} {
		r.vectors[i] = engine.Tensor(values)
	}
	return nil
}

// bearsPadding reports whether the weights that the objective added keep their shapes when the inputs are padded.
func (r *run) bearsPadding() bool {
	name := r.notes.inputWeights
	if name == "" {
		return false
	}
	weights, width := maps.Clone(r.Weights), engine.Padded(r.inputs.Columns)
	weights[name] = nn.Matrix{Rows: weights[name].Rows, Columns: width}
	return r.traceCost(width, weights, r.Job.Rand("trace")) == nil
}

// decays applies weight decay to what is deployed, but for the head's bias and any statistics.
func (r *run) decays(size int) []float32 {
	decays := make([]float32, size)
	r.layout.each(func(name string, _, _, from, to int) {
		if (strings.HasPrefix(name, Representation+"/") || name == Classifier+"/weight") && !slices.Contains(r.running, name) {
			copy(decays[from:to], nn.Filled(r.Training.WeightDecay)(to-from, nil))
		}
	})
	return decays
}

func (r *run) progress(step int) float64 { return float64(step) / float64(r.Training.Steps) }

// plan completes a step's phase with the numbers of the trainer, the risk and the terms.
func (r *run) plan(step int) Phase {
	phase := Phase{Name: "classifier"}
	if r.Plan != nil {
		phase = r.Plan(step)
	}
	const seeds = 1 << 24 // as many as a float32 tells apart
	numbers := map[string]float64{priorNumber: r.Job.Prior, seedNumber: float64(r.seeds.IntN(seeds))}
	maps.Copy(numbers, phase.Numbers)
	if scheduled, is := r.Risk.(risk.Scheduled); is {
		maps.Copy(numbers, scheduled.Schedule(r.progress(step), r.schedule))
	}
	for _, term := range r.terms() {
		numbers[weightOf+term.Name] = learn.OrDefault(term.Weight, 1)
	}
	if r.hasTeacher() {
		numbers[teacherNumber] = min(r.Teacher.Decay, 1-1/float64(step+1))
		numbers[weightOf+consistency] *= min(4*r.progress(step), 1)
	}
	phase.Numbers = numbers
	return phase
}

// train draws each burst while the one before runs, unless that one changes the columns.
func (r *run) train() (nn.Weights, error) {
	now, next := r.newBurst(), r.newBurst()
	defer now.free()
	defer next.free()
	err := r.draw(now, 0)
	for ; err == nil && len(now.phases) > 0 && !r.stop.due(); now, next = next, now {
		advance, draw := func() error { return r.advance(now) }, func() error { return r.draw(next, now.end()) }
		if !r.updates(now.end()) {
			err = parallel.Do(r.Job.Context, advance, draw)
		} else if err = cmp.Or(r.Job.Context.Err(), advance()); err == nil {
			err = draw()
		}
	}
	if err != nil {
		return nil, err
	}
	if r.stop != nil && r.stop.best != nil {
		return r.stop.best, nil
	}
	return r.model(r.Training.Steps)
}

// model returns the weights that would be deployed now.
func (r *run) model(step int) (nn.Weights, error) {
	deployed := r.vectors[weightsAt]
	if r.hasTeacher() {
		deployed = r.vectors[teacherAt]
	}
	flat, err := engine.Values(deployed)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(flat, notFinite) {
		return nil, r.diverged(step, "a weight is not finite")
	}
	return r.layout.unflatten(flat), nil
}

// advance makes a burst's steps, and records them.
func (r *run) advance(b *burst) error {
	if b.phases[0].Snapshot {
		now, err := engine.Values(r.vectors[weightsAt])
		if err != nil {
			return err
		}
		engine.Free(r.vectors[snapshotAt])
		r.vectors[snapshotAt] = engine.Tensor(now)
	}
	out, err := r.engine.Run(r.program, slices.Concat(r.vectors[:], []*tensors.Tensor{b.inputs, b.columns, b.controls, b.count})...)
	if err != nil {
		return err
	}
	defer engine.Free(out[0])
	engine.Free(r.vectors[:r.moving()]...)
	copy(r.vectors[:], out[1:])
	values, err := engine.Values(out[0])
	if err != nil {
		return err
	}
	for i, phase := range b.phases {
		step, terms := b.first+i, map[string]float64{}
		for k, v := range values[i*len(r.names):][:len(r.names)] {
			if notFinite(v) {
				return r.diverged(step+1, fmt.Sprintf("%q is %v", r.names[k], v))
			}
			terms[r.names[k]] = float64(v)
		}
		if err := r.record(step, phase, terms); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) diverged(step int, sign string) error {
	return fmt.Errorf("training diverged at step %d of %d, where %s; lower LearningRate, which is %v, or the cost weights",
		step, r.Training.Steps, sign, r.Training.LearningRate)
}

func notFinite(v float32) bool { return !numeric.Finite(float64(v)) }
