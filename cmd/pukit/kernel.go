package main

import (
	"os"
	"syscall"

	"github.com/spf13/cobra"

	source "github.com/pukit-go/pukit"
	"github.com/pukit-go/pukit/internal/install/setup"
)

// newKernelCommand serves a kernel.json that many users share: it starts each user's own kernel.
func newKernelCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "kernel CONNECTION_FILE",
		Short:  "Set up what is missing, then run as a Jupyter kernel",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			stack, err := setup.Ensure(cmd.Context(), source.Files, setup.Needs{}, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			launcher := stack.Kernel.Launcher()
			return syscall.Exec(launcher, []string{launcher, "--kernel", args[0]}, os.Environ())
		},
	}
}
