package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pukit-go/pukit/internal/install/kernel"
	"github.com/pukit-go/pukit/internal/install/setup"
)

func newInstallKernelCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "install-kernel",
		Short: "Add the kernel to a Jupyter or VS Code that you already have",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			stack, err := setUpForLessons(cmd, setup.Needs{Completion: true})
			if err != nil {
				return err
			}
			dir, err := stack.Kernel.Register()
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s\nChoose the kernel %q in Jupyter or VS Code.\n", dir, kernel.DisplayName)
			return nil
		},
	}
}
