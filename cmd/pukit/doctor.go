package main

import (
	"github.com/spf13/cobra"

	source "github.com/pukit-go/pukit"
	"github.com/pukit-go/pukit/internal/install/setup"
)

func newDoctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Show what is installed, where, and how to fix what is not",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return setup.Doctor(cmd.Context(), source.Files, cmd.OutOrStdout())
		},
	}
}
