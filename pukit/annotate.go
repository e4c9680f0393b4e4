package pukit

import (
	"cmp"
	"fmt"

	"github.com/go-gota/gota/dataframe"

	"github.com/pukit-go/pukit/internal/frames"
	"github.com/pukit-go/pukit/internal/model"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/table"
	"github.com/pukit-go/pukit/internal/vec"
)

// Annotate returns frame with the columns probability and class added. data is what
// [FromFrame] made of that frame. If it is the data that the model was fitted to, the
// columns propensity and posterior follow, as from [Model.Propensities] and [Model.Posteriors].
// If rows were checked, the column checked holds their answers, which are also their class and their posterior.
//
// No column of the frame is replaced: where one of these names is taken, the new column is class_2 or the like.
func (m *Model) Annotate(frame dataframe.DataFrame, data *Data) (dataframe.DataFrame, error) {
	added, _, err := m.annotations(frame, data)
	if err != nil {
		return frames.Failed(err)
	}
	return frames.WithColumns(frame, added), nil
}

// Likeliest returns the n unread rows that are most likely positive, the likeliest first, with the
// columns of [Model.Annotate] and then row, their place in the frame counted from 1.
// It leaves out the labeled and the checked rows. Training rows are ranked by posterior, and other rows by probability.
func (m *Model) Likeliest(frame dataframe.DataFrame, data *Data, n int) (dataframe.DataFrame, error) {
	if n < 1 {
		return frames.Failed(fmt.Errorf("pukit: Likeliest was asked for %d rows; ask for at least 1", n))
	}
	added, verdicts, err := m.annotations(frame, data)
	if err != nil {
		return frames.Failed(err)
	}
	rows := verdicts.Ranked(verdicts.Data.Unread)
	rows, added = rows[:min(n, len(rows))], added[:len(added)-len(verdicts.Marks())]
	for j, c := range added {
		added[j].Numbers = vec.Pick(c.Numbers, rows)
	}
	places := table.Column{Name: "row"}
	for _, row := range rows {
		places.Numbers = append(places.Numbers, float64(row+1))
	}
	return frames.WithColumns(frame.Subset(rows), append(added, places)), nil
}

func (m *Model) verdicts(data *Data) (v model.Verdicts, err error) {
	probabilities, err := m.Probabilities(data)
	if err != nil {
		return v, err
	}
	return m.fitted.Judge(sample.Of(data), probabilities), nil
}

func (m *Model) annotations(frame dataframe.DataFrame, data *Data) (added []table.Column, v model.Verdicts, err error) {
	if err := cmp.Or(m.inner().CheckMade(), sample.Of(data).CheckMade(), frames.Check(frame)); err != nil {
		return nil, v, err
	}
	if err := frames.CheckMadeFrom(sample.Of(data), frame); err != nil {
		return nil, v, err
	}
	if v, err = m.verdicts(data); err != nil {
		return nil, v, err
	}
	added = []table.Column{{Name: "probability", Numbers: v.Probabilities}, frames.FlagColumn("class", v.Classes)}
	if m.fitted.TrainedOn(sample.Of(data)) {
		added = append(added, table.Column{Name: "propensity", Numbers: m.Propensities()}, table.Column{Name: "posterior", Numbers: v.Posteriors})
	}
	return append(added, v.Marks()...), v, nil
}
