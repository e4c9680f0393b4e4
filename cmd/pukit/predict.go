package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/fit"
	"github.com/pukit-go/pukit/internal/model"
	"github.com/pukit-go/pukit/internal/output"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/table"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/pukit"
	"github.com/pukit-go/pukit/pukit/learn"
)

type predictCommand struct {
	read         pukit.ReadOptions
	threshold    thresholdFlag
	keep         []string
	out, encoder string
	posterior    bool
	model        *model.Model
}

func newPredictCommand() *cobra.Command {
	var p predictCommand
	cmd := &cobra.Command{
		Use:   "predict MODEL FILE",
		Short: "Score the rows of a table with a saved model",
		Long: `Print CSV with the columns probability and class (1 or 0), with a line for each row of the file.
The model finds its columns by name and ignores all others; no labels are needed.`,
		Args: exactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error { return p.run(cmd, args[0], args[1]) },
	}
	cmd.Flags().StringSliceVar(&p.keep, "keep", nil, "`COLS` to copy to the output, such as an id")
	cmd.Flags().StringVar(&p.out, "out", "", "write to this `FILE`, which must be new or hold earlier predictions")
	cmd.Flags().BoolVar(&p.posterior, "posterior", false, "for the training table, add each row's probability given its label, and the answers of checked rows")
	p.threshold.addTo(cmd, "the one that the model was saved with")
	addWeightsFlag(cmd, &p.encoder)
	addReadFlags(cmd, &p.read)
	return cmd
}

// load opens a model, with the threshold that the flag asks for.
func load(path string, flag *thresholdFlag) (*model.Model, error) {
	m, err := model.Load(path)
	if err := cmp.Or(err, flag.parse()); err != nil || flag.text == "" {
		return m, err
	}
	return m.WithThreshold(flag.rule)
}

// scores are what is kept of the rows that were scored.
type scores struct {
	probabilities []float64
	training      model.Verdicts // with --posterior
	kept          []table.Column
	blank         []int   // for each wholly blank row, how many of the others precede it
	ofBlank       float64 // the probability of such a row
	warnings      []sample.Warning
}

func (p *predictCommand) run(cmd *cobra.Command, modelPath, path string) (err error) {
	if p.model, err = load(modelPath, &p.threshold); err != nil {
		return err
	}
	p.model = p.model.WithEncoder(p.encoder)
	if p.keep == nil && table.IsFolder(path) {
		p.keep = []string{table.FileColumn}
	}
	out := p.output(path)
	if p.out != "" {
		if err := cmp.Or(checkDestination(p.out, path), out.Check(p.out)); err != nil {
			return err
		}
	}
	s, err := p.scoreFile(path)
	if err != nil {
		return err
	}
	printWarnings(cmd, sample.Texts(s.warnings))
	if len(s.blank) > 0 {
		printWarnings(cmd, []string{fmt.Sprintf("the file has %s whose cells are all blank, such as row %d; each keeps its line in the output",
			display.Plural(len(s.blank), "row"), s.blank[0]+1)})
	}
	if p.out != "" {
		return out.Write(p.out, p.lines(s))
	}
	return table.Write(cmd.OutOrStdout(), p.lines(s), ',')
}

// output allows an earlier run's kept columns to go, if the file that is scored still has their cells.
func (p *predictCommand) output(path string) output.Table {
	return output.Table{What: "a table of predictions", Marks: []string{"probability", "class"}, Lost: lostMarks, Own: func(old table.Column) bool {
		if old.Name == "posterior" {
			return true
		}
		request := table.Request{Options: table.Options(p.read)}
		request.Want(table.Spelling, old.Name)
		read, _ := request.Read(path)
		j := table.FindName(table.NamesOf(read.Columns), old.Name)
		sameValue := func(a, b string) bool { return table.Key(a) == table.Key(b) }
		return j >= 0 && slices.EqualFunc(withBlanks(read.Columns[j].AsWritten().Cells(), read.Blank, ""), old.Cells(), sameValue)
	}}
}

// lostMarks keeps answers that the user wrote into the column of checked rows.
func lostMarks(old, next []table.Column) error {
	was, is := table.FindName(table.NamesOf(old), "checked"), table.FindName(table.NamesOf(next), "checked")
	if was < 0 || is < 0 {
		return nil
	}
	for row, answer := range old[was].Cells() {
		if answer != "" && (row >= next[is].Len() || next[is].Missing(row)) {
			return fmt.Errorf("its answer for %s would be lost", sample.RowName(row))
		}
	}
	return nil
}

// lines lays out a line for each row of the file.
func (p *predictCommand) lines(s scores) []table.Column {
	probabilities := withBlanks(s.probabilities, s.blank, s.ofBlank)
	classes := vec.Indicator(p.model.Calls(probabilities))
	for row, probability := range probabilities {
		if math.IsNaN(probability) {
			classes[row] = math.NaN()
		}
	}
	columns := []table.Column{{Name: "probability", Numbers: probabilities}, {Name: "class", Numbers: classes}}
	if p.posterior {
		columns[1].Numbers = withBlanks(vec.Indicator(s.training.Classes), s.blank, math.NaN())
		for _, c := range append([]table.Column{{Name: "posterior", Numbers: s.training.Posteriors}}, s.training.Marks()...) {
			columns = append(columns, table.Column{Name: c.Name, Numbers: withBlanks(c.Numbers, s.blank, math.NaN())})
		}
	}
	added := len(columns)
	for _, c := range s.kept {
		c.Texts, c.Numbers = withBlanks(c.Texts, s.blank, ""), withBlanks(c.Numbers, s.blank, math.NaN())
		columns = append(columns, c)
	}
	for j, name := range table.UniqueNames(table.NamesOf(columns)) {
		columns[j].Name = name
	}
	return slices.Concat(columns[added:], columns[:added])
}

// withBlanks puts the blank rows back among the values.
func withBlanks[T any](values []T, blank []int, filler T) []T {
	if len(blank) == 0 || values == nil {
		return values
	}
	all, done := make([]T, 0, len(values)+len(blank)), 0
	for _, before := range blank {
		all, done = append(append(all, values[done:before]...), filler), before
	}
	return append(all, values[done:]...)
}

func (p *predictCommand) scoreFile(path string) (scores, error) {
	request := p.model.Request(table.Options(p.read))
	request.Want(table.Spelling, p.keep...)
	if !p.posterior && !learn.FactsOf(p.model.Scorer).ReadsPast {
		if s, whole := p.scoreInParts(request, path); whole {
			return s, nil
		}
	}
	read, err := request.Read(path)
	if err != nil {
		return scores{}, err
	}
	if p.model.Images == nil { // encoding them has its own progress
		defer display.Start("Scoring", 0).Stop()
	}
	s, err := p.score(read)
	if err != nil || !p.posterior {
		return s, err
	}
	data, err := p.model.TrainingData(read.Columns)
	if err != nil {
		return s, fmt.Errorf("%w, or leave out --posterior", err)
	}
	s.training = p.model.Judge(data, s.probabilities)
	return s, nil
}

func (p *predictCommand) scoreInParts(request table.Request, path string) (all scores, whole bool) {
	const steps = 100
	progress := display.Start("Scoring", steps)
	defer progress.Stop()
	warned := map[string]bool{}
	whole = request.InParts(path, func(read table.Table, share float64) error {
		part, err := p.score(read)
		for _, warning := range part.warnings {
			if column := cmp.Or(warning.Column, warning.Text); !warned[column] {
				warned[column] = true
				warning.Text = fmt.Sprintf("in the part of the file after its first %s: %s", display.Plural(len(all.probabilities), "row"), warning.Text)
				all.warnings = append(all.warnings, warning)
			}
		}
		for _, before := range part.blank {
			all.blank, all.ofBlank = append(all.blank, len(all.probabilities)+before), part.ofBlank
		}
		if all.probabilities = append(all.probabilities, part.probabilities...); all.kept == nil {
			all.kept = vec.Map(part.kept, func(c table.Column) table.Column { return table.Column{Name: c.Name, Kind: table.Text} })
		}
		for j, c := range part.kept {
			all.kept[j].Texts = append(all.kept[j].Texts, c.Cells()...)
		}
		progress.Set(int(share*steps), "")
		return err
	})
	return all, whole
}

func (p *predictCommand) score(read table.Table) (s scores, err error) {
	defer func() { err = cmp.Or(err, fit.Failure(p.model.Method, recover(), nil)) }()
	names := table.NamesOf(read.Columns)
	for _, name := range p.keep {
		j := table.FindName(names, name)
		if j < 0 {
			return s, fmt.Errorf("--keep names %s, but the columns are %s", table.Quote(name), table.List(names))
		}
		s.kept = append(s.kept, read.Columns[j].AsWritten())
	}
	data, err := p.model.DataFrom(read.Columns)
	if err != nil {
		return s, err
	}
	if s.warnings, s.blank = data.Warnings, read.Blank; len(s.blank) > 0 {
		s.ofBlank = p.scoreBlank(names)
	}
	s.probabilities, err = p.model.Probabilities(data)
	return s, fit.Failure(p.model.Method, nil, err)
}

// scoreBlank scores a row in which every value is missing. A model that reads the past cannot place such a row, and gives NaN.
func (p *predictCommand) scoreBlank(names []string) float64 {
	data, err := p.model.DataFrom(vec.Map(names, func(name string) table.Column { return table.Blank(name, 1) }))
	if err != nil {
		return math.NaN()
	}
	probabilities, err := p.model.Probabilities(data)
	if err != nil {
		return math.NaN()
	}
	return probabilities[0]
}
