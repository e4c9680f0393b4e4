package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/spf13/cobra"

	"github.com/pukit-go/pukit/datasets"
	"github.com/pukit-go/pukit/internal/parallel"
	"github.com/pukit-go/pukit/internal/xla/compiled"
	"github.com/pukit-go/pukit/internal/xla/plugin"
	"github.com/pukit-go/pukit/pukit"
)

func newPrepareCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "prepare",
		Short:  "Compile and store the programs of the common learners",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE:   func(cmd *cobra.Command, _ []string) error { return compileCommonPrograms(cmd.Context()) },
	}
}

// preparePrograms works in a process of its own, so that Jupyter inherits none of the
// settings that loading XLA makes. Cells compile whatever is missing, so a failure is only a warning.
func preparePrograms(ctx context.Context, progress io.Writer) {
	if _, ok := plugin.Installed(); !ok || compiled.Off() {
		return
	}
	notice := time.AfterFunc(2*time.Second, func() { fmt.Fprintln(progress, "pukit: compiling the common learners (once)") })
	defer notice.Stop()
	self, err := os.Executable()
	if err == nil {
		err = exec.CommandContext(ctx, self, "prepare").Run()
	}
	if err != nil && ctx.Err() == nil {
		fmt.Fprintf(progress, "pukit: warning: first fits will be slower, because `pukit prepare` failed: %v\n", err)
	}
}

// compileCommonPrograms fits for one step. The programs then serve the default settings on
// sequences of any width, and on tables of up to 32 features.
func compileCommonPrograms(ctx context.Context) error {
	const prior = 0.5
	brief := pukit.Training{Steps: 1}
	sequences, table := datasets.Sequences{Count: 8, Prior: prior}, datasets.Gaussians{Positives: 100, Negatives: 100, Features: 32}
	fits := []struct {
		learner pukit.Learner
		set     datasets.Set
	}{
		{pukit.LabelChain{Prior: prior, Training: brief}, sequences},
		{pukit.DeepSPU{Prior: prior, Training: brief}, sequences},
		{pukit.NNPU{Prior: prior, Training: brief}, sequences},
		{pukit.NNPU{Prior: prior, Training: brief}, table},
		{pukit.PN{Training: brief}, table},
		{pukit.MLR{}, table},
		// Narrow tables and long ones have programs of their own.
		{pukit.MLR{}, datasets.Gaussians{}},
		{pukit.MLR{}, datasets.Gaussians{Positives: 5000, Negatives: 5000}},
		{pukit.MLR{}, datasets.Gaussians{Positives: 5000, Negatives: 5000, Features: 32}},
	}
	return parallel.Each(ctx, len(fits), func(i int) error {
		data, err := fits[i].set.Load()
		if err != nil {
			return err
		}
		if data, err = pukit.Label(data, 0, pukit.AtRandom{Frequency: 0.25}); err != nil {
			return err
		}
		_, err = pukit.Fit(fits[i].learner, data, pukit.Context(ctx), pukit.NoCache(), pukit.Quiet())
		return err
	})
}
