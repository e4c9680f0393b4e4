package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/spf13/cobra"

	"github.com/pukit-go/pukit/internal/infer/threshold"
	"github.com/pukit-go/pukit/internal/table"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/pukit"
)

func newPredictCommand() *cobra.Command {
	var read pukit.ReadOptions
	var rule thresholdFlag
	var keep []string
	cmd := &cobra.Command{
		Use:   "predict MODEL FILE",
		Short: "Score the rows of a table with a saved model",
		Long: `Print CSV with the columns probability and class (1 or 0), in the file's row order.
The model finds its columns by name and ignores all others; no labels are needed.`,
		Args: exactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			model, err := load(args[0], &rule)
			if err != nil {
				return err
			}
			frame, err := pukit.ReadFile(args[1], read)
			if err != nil {
				return err
			}
			kept, err := keptColumns(frame, keep)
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
			classes := vec.Indicator(threshold.Calls(probabilities, model.Threshold()))
			scores := []table.Column{{Name: "probability", Numbers: probabilities}, {Name: "class", Numbers: classes}}
			columns := slices.Concat(scores, kept)
			for j, name := range table.UniqueNames(vec.Map(columns, func(c table.Column) string { return c.Name })) {
				columns[j].Name = name
			}
			return table.Write(cmd.OutOrStdout(), slices.Concat(columns[len(scores):], columns[:len(scores)]), ',')
		},
	}
	cmd.Flags().StringSliceVar(&keep, "keep", nil, "`COLS` to copy to the output, such as an id")
	rule.addTo(cmd, "the one that the model was saved with")
	addReadFlags(cmd, &read)
	return cmd
}

func load(path string, rule *thresholdFlag) (*pukit.Model, error) {
	model, err := pukit.LoadModel(path)
	if err := cmp.Or(err, rule.parse()); err != nil {
		return nil, err
	}
	return rule.apply(model)
}

func keptColumns(frame dataframe.DataFrame, names []string) (kept []table.Column, err error) {
	for _, name := range names {
		j := table.FindName(frame.Names(), name)
		if j < 0 {
			return nil, fmt.Errorf("--keep names %s, but the columns are %s", table.Quote(name), table.List(frame.Names()))
		}
		kept = append(kept, table.ColumnsOf(frame.Select(j))...)
	}
	return kept, nil
}
