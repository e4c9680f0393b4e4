package main

import (
	"bufio"
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pukit-go/pukit/pukit"
)

func newPredictCommand() *cobra.Command {
	var read pukit.ReadOptions
	var threshold thresholdFlag
	cmd := &cobra.Command{
		Use:   "predict MODEL FILE",
		Short: "Score the rows of a table with a saved model",
		Long: `Print CSV with the columns probability and class (1 or 0), in the file's row order.
The model finds its columns by name and ignores all others; no labels are needed.`,
		Args: exactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			model, err := load(args[0], &threshold)
			if err != nil {
				return err
			}
			frame, err := pukit.ReadFile(args[1], read)
			if err != nil {
				return err
			}
			data, err := model.DataFrom(frame)
			if err != nil {
				return err
			}
			probabilities, err := model.Probabilities(data)
			if err != nil {
				return err
			}
			printWarnings(cmd, data.Warnings())
			out := bufio.NewWriter(cmd.OutOrStdout())
			fmt.Fprintln(out, "probability,class")
			for _, p := range probabilities {
				class := 0
				if p > model.Threshold() {
					class = 1
				}
				fmt.Fprintf(out, "%v,%d\n", p, class)
			}
			return out.Flush()
		},
	}
	threshold.addTo(cmd, "the one that the model was saved with")
	addReadFlags(cmd, &read)
	return cmd
}

func load(path string, threshold *thresholdFlag) (*pukit.Model, error) {
	model, err := pukit.LoadModel(path)
	if err := cmp.Or(err, threshold.parse()); err != nil {
		return nil, err
	}
	return threshold.apply(model)
}
