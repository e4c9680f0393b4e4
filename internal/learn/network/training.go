package network

import (
	"cmp"
	"fmt"

	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/settings"
)

// Training is the hyperparameters that pukit.Training documents.
type Training struct {
	Width         int
	Depth         int
	Components    int
	Steps         int
	Epochs        int
	Batch         int
	Window        int
	LearningRate  float64
	WeightDecay   float64
	Noise         float64
	EarlyStopping float64
}

// The defaults.
var (
	sequenceDefaults = Training{Width: 10, Depth: 1, Components: 32, Steps: 400, Batch: 32, Window: 32, LearningRate: 0.01, Noise: 1}
	TableDefaults    = Training{Width: 32, Depth: 1, Steps: 400, Batch: 512, LearningRate: 0.01, WeightDecay: 0.003}
)

// Or fills the fields that are 0 from other.
func (t Training) Or(other Training) Training {
	if t.Steps == 0 && t.Epochs == 0 {
		t.Steps, t.Epochs = other.Steps, other.Epochs
	}
	t.Width, t.Depth, t.Components = cmp.Or(t.Width, other.Width), cmp.Or(t.Depth, other.Depth), cmp.Or(t.Components, other.Components)
	t.Batch, t.Window = cmp.Or(t.Batch, other.Batch), cmp.Or(t.Window, other.Window)
	t.LearningRate = cmp.Or(t.LearningRate, other.LearningRate)
	t.WeightDecay, t.Noise = cmp.Or(t.WeightDecay, other.WeightDecay), cmp.Or(t.Noise, other.Noise)
	return t
}

// resolve checks the settings and returns plain numbers: no defaults, no Off and no epochs.
func (t Training) resolve(data *sample.Sample) (Training, error) {
	if err := t.check(); err != nil {
		return t, err
	}
	if t.Depth == settings.Off {
		t = t.Or(Training{LearningRate: 0.1})
	}
	if data.Sequences != nil {
		t = t.Or(sequenceDefaults)
	} else {
		t = t.Or(TableDefaults)
		t.Window = 1
	}
	t.Depth, t.Components = max(t.Depth, 0), max(t.Components, 0)
	t.WeightDecay, t.Noise = max(t.WeightDecay, 0), max(t.Noise, 0)
	const maxUnits = 1 << 27
	if float64(t.Batch)*float64(t.Window)*float64(max(t.Width*t.Depth, data.Matrix().Width())) > maxUnits {
		return t, fmt.Errorf("a step of Batch %d × Window %d, with Width %d, Depth %d and %d features, would not fit in memory; lower one of them",
			t.Batch, t.Window, t.Width, t.Depth, data.Matrix().Width())
	}
	if t.Epochs > 0 {
		t.Steps, t.Epochs = t.Epochs*t.StepsPerEpoch(data), 0
	}
	return t, nil
}

// StepsPerEpoch is how many steps pass over the data once.
func (t Training) StepsPerEpoch(data *sample.Sample) int {
	size := t.Batch * t.Window
	return (data.Rows() + size - 1) / size
}

func (t Training) check() error {
	if t.Steps != 0 && t.Epochs != 0 {
		return fmt.Errorf("both Steps (%d) and Epochs (%d) are set; set only one", t.Steps, t.Epochs)
	}
	return cmp.Or(
		settings.Check("Width", t.Width, 4096, false), settings.Check("Depth", t.Depth, 32, true),
		settings.Check("Components", t.Components, 1<<20, true), settings.Check("Steps", t.Steps, 1<<30, false),
		settings.Check("Epochs", t.Epochs, 1<<30, false), settings.Check("Batch", t.Batch, 1<<24, false),
		settings.Check("Window", t.Window, 1<<24, false), settings.Check("LearningRate", t.LearningRate, 1e38, false),
		settings.Check("WeightDecay", t.WeightDecay, 1e6, true), settings.Check("Noise", t.Noise, 1e6, true),
		settings.Check("EarlyStopping", t.EarlyStopping, 0.5, true),
	)
}
