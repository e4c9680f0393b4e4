package main

import (
	"github.com/spf13/cobra"

	"github.com/pukit-go/pukit/internal/install/setup"
)

func newUninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "uninstall",
		Short: "Remove what pukit installed and cached; your notebooks stay",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return setup.Remove(cmd.OutOrStdout())
		},
	}
}
