package main

import (
	"testing"

	"github.com/pukit-go/pukit/datasets"
	"github.com/pukit-go/pukit/internal/xla/compiled"
	"github.com/pukit-go/pukit/pukit"
)

func TestPreparedProgramsServeOtherData(t *testing.T) {
	t.Setenv(compiled.OffVariable, "")
	if err := compileCommonPrograms(t.Context()); err != nil {
		t.Fatal(err)
	}
	before, _ := compiled.Counts()
	brief := pukit.Training{Steps: 2, Noise: 0.2}
	for learner, set := range map[pukit.Learner]datasets.Set{
		pukit.DeepSPU{Prior: 0.3, Training: brief}: datasets.Sequences{Features: 7, Length: 90},
		pukit.PN{Training: brief}:                  datasets.Sequences{Features: 19},
		pukit.NNPU{Prior: 0.4, Training: brief}:    datasets.Moons{},
		pukit.MLR{}:                                datasets.Gaussians{Features: 13},
	} {
		data := pukit.Must(pukit.Label(pukit.Must(set.Load()), 1, pukit.AtRandom{Frequency: 0.4}))
		pukit.Must(pukit.Fit(learner, data, pukit.NoCache(), pukit.Quiet(), pukit.Seed(5)))
	}
	if after, _ := compiled.Counts(); after != before {
		t.Errorf("%d more programs were compiled", after-before)
	}
}
