package main

import (
	"fmt"

	"github.com/spf13/cobra"

	source "github.com/pukit-go/pukit"
	"github.com/pukit-go/pukit/datasets"
	"github.com/pukit-go/pukit/internal/install/jupyter"
	"github.com/pukit-go/pukit/internal/install/setup"
	"github.com/pukit-go/pukit/internal/install/workspace"
)

func newLabCommand() *cobra.Command {
	var lab jupyter.Lab
	cmd := &cobra.Command{
		Use:   "lab [DIR]",
		Short: "Set up what is missing, then open JupyterLab with the notebooks and tutorials",
		Long: `Set up what is missing, copy the notebooks and tutorials to DIR (default
~/pukit-notebooks), and open JupyterLab there. Notebooks that you changed are kept.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) == 1 {
				lab.Dir = args[0]
			} else if lab.Dir, err = workspace.DefaultDir(); err != nil {
				return err
			}
			progress := cmd.ErrOrStderr()
			if err := workspace.Update(source.Files, lab.Dir, progress); err != nil {
				return err
			}
			stack, err := setUpForLessons(cmd, setup.Needs{Jupyter: true, Completion: true})
			if err != nil {
				return err
			}
			preparePrograms(cmd.Context(), progress)
			fmt.Fprintf(progress, "pukit: starting JupyterLab in %s (Ctrl-C stops it)\n", lab.Dir)
			return stack.Jupyter.ExecLab(stack.Kernel, lab)
		},
	}
	cmd.Flags().IntVar(&lab.Port, "port", 0, "port on 127.0.0.1 (default 8888, or the next free one)")
	cmd.Flags().BoolVar(&lab.NoBrowser, "no-browser", false, "print the address without opening a browser")
	return cmd
}

// setUpForLessons also fetches the real data that the lessons read, so that they later run offline.
func setUpForLessons(cmd *cobra.Command, needs setup.Needs) (setup.Stack, error) {
	stack, err := setup.Ensure(cmd.Context(), source.Files, needs, cmd.ErrOrStderr())
	if err != nil {
		return stack, err
	}
	if _, err := (datasets.MNIST{Test: true}).Load(); err != nil && cmd.Context().Err() == nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "pukit: warning: some lessons need MNIST: %v\n", err)
	}
	return stack, cmd.Context().Err()
}
