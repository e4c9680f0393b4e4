package study_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pukit-go/pukit/datasets"
	"github.com/pukit-go/pukit/internal/fixture"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/plots"
	"github.com/pukit-go/pukit/pukit"
)

// formula is a learner whose probability is σ(Slope·(x1 + x2) + Shift), whatever the data.
type formula struct {
	Slope, Shift float64
	Seen         func(job pukit.Job)
}

func (formula) Traits() pukit.Traits { return pukit.Traits{Name: "formula"} }

func (f formula) Learn(job pukit.Job) (pukit.Result, error) {
	if f.Seen != nil {
		f.Seen(job)
	}
	return pukit.Result{Scorer: f}, nil
}

func (f formula) Probabilities(data *pukit.Data) ([]float64, error) {
	out, x2 := pukit.Must(data.Values("x1")), pukit.Must(data.Values("x2"))
	for row, x1 := range out {
		out[row] = 1 / (1 + math.Exp(-f.Slope*(x1+x2[row])-f.Shift))
	}
	return out, nil
}

// idealFor is the Bayes classifier of two-feature Gaussians with even classes.
func idealFor(gap float64) formula { return formula{Slope: gap / math.Sqrt2, Shift: -gap * gap / 2} }

func TestEvaluateAgreesWithTheTrueClasses(t *testing.T) {
	set, random := datasets.Gaussians{Gap: 2, Positives: 6000, Negatives: 14000}, pukit.AtRandom{Frequency: 0.4}
	for _, data := range []*pukit.Data{fixture.Hidden(set, random), fixture.Hidden(set, random, pukit.Background{Rows: 15000})} {
		model := fixture.Fitted(t, idealFor(2), data)
		e, truth := pukit.Must(pukit.Evaluate{Prior: 0.3, Resamples: pukit.Off}.Of(model, data)), pukit.Must(model.Score(data))
		for m, want := range map[pukit.Metric]float64{
			pukit.AUC: truth.AUC, pukit.BalancedAccuracy: truth.BalancedAccuracy, pukit.F1: truth.F1,
			pukit.Precision: truth.Precision, pukit.Recall: truth.Recall, pukit.Accuracy: truth.Accuracy,
		} {
			fixture.ExpectNear(t, fmt.Sprint(data.Sampling(), " ", m), e.Value(m), want, 0.02)
		}
		if in := e.Interval(pukit.F1); !math.IsNaN(in.Low) || !math.IsNaN(in.High) {
			t.Errorf("without resampling the interval is %v to %v", in.Low, in.High)
		}
	}
}

func TestPerfectClassifierHasPrecisionOne(t *testing.T) {
	data := fixture.Hidden(datasets.Gaussians{Gap: 12}, pukit.AtRandom{Frequency: 0.2})
	e := pukit.Must(pukit.Evaluate{Prior: 0.5}.Of(fixture.Fitted(t, idealFor(12), data), data))
	fixture.ExpectNear(t, "precision", e.Value(pukit.Precision), 1, 1e-9)
	fixture.ExpectNear(t, "Lee-Liu", e.Value(pukit.LeeLiu), 2, 1e-9)
	fixture.ExpectNear(t, "risk", e.Value(pukit.Risk), 0, 1e-6)
	fixture.ExpectWarning(t, e.Warnings(), "trained on these very rows", true)
	fixture.ExpectWarning(t, e.Warnings(), "SCAR", false)

	tooHigh := pukit.Must(pukit.Evaluate{Prior: 0.7}.Of(fixture.Fitted(t, idealFor(12), data), data))
	fixture.ExpectWarning(t, tooHigh.Warnings(), "the prior is too high", true)
	if err := plots.ROC(e, tooHigh).Err(); !strings.Contains(fmt.Sprint(err), "give both the same Prior") {
		t.Errorf("drawing both gave %v", err)
	}
}

func TestEvaluateResamplesWholeSequences(t *testing.T) {
	ordered := fixture.Hidden(datasets.Sequences{Count: 20, Features: 2, Gap: 3, RunLength: 100}, pukit.AtRandom{Frequency: 0.5})
	table := pukit.Must(pukit.FromFrame(ordered.Frame().Select([]string{"x1", "x2", "label"}), pukit.Columns{Label: "label"}))
	width := func(data *pukit.Data) float64 {
		interval := pukit.Must(pukit.Evaluate{Prior: 0.3}.Of(fixture.Fitted(t, idealFor(3), data), data)).Interval(pukit.LeeLiu)
		low, high := interval.Low, interval.High
		return high - low
	}
	fixture.ExpectAtLeast(t, "the interval's width by sequence over that by row", width(ordered)/width(table), 2)
}

// Such labels pass the test of SCAR, since a high label frequency would explain them as well.
func TestLabelsOnWholeEpisodesGetNoConfidenceIntervals(t *testing.T) {
	data := fixture.Hidden(datasets.Sequences{Count: 12, Features: 2, Gap: 3}, pukit.AtRandom{Frequency: 1})
	e := pukit.Must(pukit.Evaluate{Prior: data.TruePrior()}.Of(fixture.Fitted(t, idealFor(3), data), data))
	if in := e.Interval(pukit.AUC); !math.IsNaN(in.Low) || !strings.Contains(e.String(), "no confidence intervals") {
		t.Errorf("the AUC is %v in\n%v", in, e)
	}
}

func TestEvaluateSaysWhenLabelsAreNotRandom(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow")
	}
	set := datasets.Sequences{Count: 30, Features: 2, Gap: 3}
	for _, c := range []struct {
		labeling       pukit.Labeling
		runs, features bool
	}{
		{pukit.AtRandom{Frequency: 0.3}, false, false},
		{pukit.Runs{Frequency: 0.3}, true, false},
		{pukit.ByFeatures{Frequency: 0.3, Strength: 1.5}, false, true},
	} {
		data := fixture.Hidden(set, c.labeling)
		e := pukit.Must(pukit.Evaluate{Prior: data.TruePrior(), Resamples: 20}.Of(fixture.Fitted(t, idealFor(3), data), data))
		fixture.ExpectWarning(t, e.Warnings(), "come in runs", c.runs)
		fixture.ExpectWarning(t, e.Warnings(), "depend on the features", c.features)
	}
}

func TestEvaluateNeverTakesTheLabeledShareForThePrior(t *testing.T) {
	data := fixture.Hidden(datasets.Gaussians{}, pukit.AtRandom{Frequency: 0.3})
	e := pukit.Must(pukit.Evaluate{Resamples: pukit.Off}.Of(fixture.Fitted(t, pukit.Logistic{}, data), data))
	fixture.ExpectNear(t, "the prior", e.Prior(), 0.5, 0.05)
}

func TestDegenerateModelsRankLastByEveryMeasure(t *testing.T) {
	data := fixture.Hidden(datasets.Gaussians{Gap: 2, Positives: 200, Negatives: 200}, pukit.AtRandom{Frequency: 0.5})
	// The two degenerate ones order the rows well, and the sound one badly.
	learners := []pukit.Learner{formula{Slope: 1, Shift: 20}, formula{Slope: 1, Shift: -20}, formula{Slope: -1}}
	for by := pukit.AUC; by <= pukit.CalibrationError; by++ {
		tuning := pukit.Must(pukit.Tune{Learners: learners, By: by, CrossValidate: pukit.CrossValidate{Prior: 0.5, Resamples: pukit.Off}}.Run(data))
		if got := tuning.Frame().Col("degenerate").Records(); !slices.Equal(got, []string{"false", "true", "true"}) || tuning.Best.(formula).Slope != -1 {
			t.Errorf("by %v:\n%v", by, tuning)
		}
		fixture.ExpectWarning(t, tuning.Evaluations[2].Warnings(), "ranks last", true)
	}
}

func TestTuneChoosesWithoutTrueClasses(t *testing.T) {
	data := fixture.Hidden(datasets.Moons{Positives: 500, Negatives: 500}, pukit.AtRandom{Frequency: 0.4})
	blind := pukit.Must(pukit.FromFrame(data.Frame().Select([]string{"x1", "x2", "label"}), pukit.Columns{Label: "label"}))
	tuning := pukit.Must(pukit.Tune{
		Learners: []pukit.Learner{pukit.MLR{Prior: 0.5}, pukit.LabelChain{}, pukit.NNPU{}}, By: pukit.Risk, CrossValidate: pukit.CrossValidate{Folds: 2},
	}.Run(blind))
	if tuning.Best != pukit.Learner(pukit.NNPU{}) || tuning.Model.Prior() != 0.5 || len(tuning.Evaluations) != 2 {
		t.Errorf("on moons, with the prior %v:\n%v", tuning.Model.Prior(), tuning)
	}
	fixture.ExpectWarning(t, tuning.Warnings, "Label chain is left out", true)
	fixture.ExpectNear(t, "cross-validated F1", tuning.Evaluations[0].Value(pukit.F1), pukit.Must(tuning.Model.Score(data)).F1, 0.05)
}

func TestCrossValidationFolds(t *testing.T) {
	random := pukit.AtRandom{Frequency: 0.5}
	for name, c := range map[string]struct {
		data *pukit.Data
		fair func(train *pukit.Data) bool
	}{
		"stratified": {fixture.Hidden(datasets.Gaussians{Positives: 20, Negatives: 180}, random), func(train *pukit.Data) bool {
			return train.Labeled() == 8 && train.Rows() == 160
		}},
		"whole sequences": {fixture.Hidden(datasets.Sequences{Count: 10, Length: 50, Features: 2, RunLength: 5}, random), func(train *pukit.Data) bool {
			return len(train.Sequences()) == 8 && train.Rows() == 400
		}},
		"blocks of time": {fixture.Hidden(datasets.Sequences{Count: 1, Length: 500, Features: 2, RunLength: 5}, random), func(train *pukit.Data) bool {
			return train.Rows() == 400 && len(train.Sequences()) <= 2 && len(train.Sequences()[0])%100 == 0
		}},
	} {
		var mu sync.Mutex
		trainedOn, learner := map[float64]int{}, idealFor(2)
		want := pukit.Must(learner.Probabilities(c.data))
		learner.Seen = func(job pukit.Job) {
			mu.Lock()
			defer mu.Unlock()
			if !c.fair(job.Data) || job.Data.Classes() != nil {
				t.Errorf("%s: a fold trains on %v", name, job.Data)
			}
			for _, x := range pukit.Must(job.Data.Values("x1")) {
				trainedOn[x]++
			}
		}
		if got := pukit.Must(pukit.CrossValidate{Prior: 0.4}.Of(learner, c.data)).Probabilities(); !slices.Equal(got, want) {
			t.Errorf("%s: the probabilities are not in the data's order", name)
		}
		for row, x := range pukit.Must(c.data.Values("x1")) {
			if trainedOn[x] != 4 {
				t.Fatalf("%s: row %d trains %d folds of 5", name, row+1, trainedOn[x])
			}
		}
	}
}

func TestJudgingRefusesBadInput(t *testing.T) {
	data := fixture.Hidden(datasets.Gaussians{Positives: 50, Negatives: 50}, pukit.AtRandom{Frequency: 0.4})
	model, lonely := fixture.Fitted(t, idealFor(4), data), fixture.Hidden(datasets.Gaussians{Positives: 50, Negatives: 50}, pukit.AtRandom{Frequency: 0.02})
	second := func(_ any, err error) error { return err }
	for phrase, err := range map[string]error{
		"model is empty":      second(pukit.Evaluate{}.Of(nil, data)),
		"data is empty":       second(pukit.Evaluate{}.Of(model, nil)),
		"Resamples is 3":      second(pukit.Evaluate{Resamples: 3}.Of(model, data)),
		"below the labeled":   second(pukit.Evaluate{Prior: 0.1}.Of(model, data)),
		"learner is nil":      second(pukit.CrossValidate{}.Of(nil, data)),
		"Folds is 1":          second(pukit.CrossValidate{Folds: 1}.Of(pukit.MLR{}, data)),
		"in one fold":         second(pukit.CrossValidate{}.Of(pukit.MLR{}, lonely)),
		"Learners is empty":   second(pukit.Tune{}.Run(data)),
		"needs sequences":     second(pukit.Tune{Learners: []pukit.Learner{pukit.DeepSPU{Prior: 0.5}}}.Run(data)),
		"Metric is 99":        second(pukit.Importance{By: 99}.Of(model, data)),
		"Repeats is -1":       second(pukit.Importance{Repeats: -1}.Of(model, data)),
		"evaluation is empty": new(pukit.Evaluation).Frame().Err,
		"at least 5":          second(pukit.Diagnose(lonely)),
		"EarlyStopping is 2":  second(pukit.Fit(pukit.PN{Training: pukit.Training{EarlyStopping: 2}}, data)),
		"of the 1 labels":     second(pukit.Fit(pukit.PN{Training: pukit.Training{EarlyStopping: 0.2}}, lonely)),
	} {
		fixture.ExpectError(t, err, phrase)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (pukit.Tune{Learners: []pukit.Learner{pukit.MLR{Prior: 0.5}}}).Run(data, pukit.Context(ctx)); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled tuning gives %v", err)
	}
}

func TestMetricsAgainstInferredClassesHaveNoIntervals(t *testing.T) {
	data := fixture.Hidden(datasets.Sequences{Count: 20, Length: 100, Features: 2, Gap: 2.5, RunLength: 20}, pukit.Runs{Frequency: 0.3, Length: 5})
	model := fixture.Fitted(t, idealFor(2.5), data)
	e := pukit.Must(pukit.Evaluate{Prior: 0.3}.Of(model, data))
	fixture.ExpectNear(t, "the AUC", e.Value(pukit.AUC), pukit.Must(model.Score(data)).AUC, 0.06)
	if !e.Basis().Inferred || slices.ContainsFunc(e.Frame().Col("low").Float(), numeric.Finite) || strings.Contains(e.String(), "95%") {
		t.Errorf("got\n%v", e)
	}
}

func TestAnEvaluationLeadsWithWhatIsMeasuredAndCarriesThePriorsRange(t *testing.T) {
	data := fixture.Hidden(datasets.Gaussians{Gap: 1.5, Positives: 1500, Negatives: 8500}, pukit.AtRandom{Frequency: 0.8})
	model := fixture.Fitted(t, pukit.MLR{}, data)
	e, truth := pukit.Must(pukit.Evaluate{Resamples: pukit.Off}.Of(model, data)), pukit.Must(model.Score(data))
	fixture.ExpectNear(t, "the observed AUC", e.Value(pukit.ObservedAUC), numeric.AUC(e.Probabilities(), data.Labels()), 1e-12)
	for m, want := range map[pukit.Metric]float64{pukit.AUC: truth.AUC, pukit.F1: truth.F1, pukit.Precision: truth.Precision} {
		if least, most := e.Frame().Col("least").Float()[m], e.Frame().Col("most").Float()[m]; least > want || most < want {
			t.Errorf("%v runs from %.3f to %.3f, and is %.3f", m, least, most, want)
		}
	}
	if text := e.String(); strings.Index(text, "observed AUC") > strings.Index(text, "SCAR") {
		t.Errorf("got\n%s", text)
	}
}

func TestALentPriorIsAsGoodAsALearnersOwn(t *testing.T) {
	data, short := fixture.Hidden(datasets.Gaussians{}, pukit.AtRandom{Frequency: 0.3}), pukit.Training{Steps: 60}
	lent, own := pukit.SAREM{Training: short}, pukit.SAREM{Prior: 0.3, Training: short}
	validate := pukit.CrossValidate{Folds: 2, Prior: 0.3, Resamples: pukit.Off}
	if !slices.Equal(pukit.Must(validate.Of(lent, data)).Probabilities(), pukit.Must(validate.Of(own, data)).Probabilities()) {
		t.Error("SAR-EM treats a lent prior differently")
	}
}
