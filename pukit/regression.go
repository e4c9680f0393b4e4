package pukit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/fit"
	"github.com/pukit-go/pukit/internal/frames"
	"github.com/pukit-go/pukit/internal/infer/audit"
	"github.com/pukit-go/pukit/internal/infer/odds"
	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
)

// Regression is [MLR] for inference: it gives odds ratios and prevalences with confidence intervals, where the learner gives predictions.
// It has no penalty. It assumes that labels are selected completely at random (SCAR), and that the log odds of the class are linear in the features.
//
// The intervals allow for the label frequency being estimated. The labels show that only through the bend of the logistic curve, so
// give its range with Data.WithLabelFrequency if you know it, or check rows. Standard errors allow for weights, groups and sequences.
type Regression struct {
	Weights   string            // a feature that holds each row's weight, such as a survey's, and is then no predictor
	Reference map[string]string // the reference level of a category, by its name; by default the commonest
}

// Odds is a fitted [Regression].
type Odds struct {
	LabelFrequency, Prior Interval

	fitted *odds.Regression
	known  PriorEstimate
}

// Of fits the regression.
func (r Regression) Of(data *Data, options ...Option) (result *Odds, err error) {
	defer func() { err = fit.Failure("the regression", recover(), err) }()
	rows := sample.Of(data)
	if err := rows.CheckLabels(); err != nil {
		return nil, err
	}
	known := audit.SettledPrior(rows)
	fitted, err := odds.Fit(collect(options).Context, rows, known, r.Weights, r.Reference)
	if err != nil {
		return nil, err
	}
	return &Odds{fitted.Frequency(), fitted.All().Prevalence, fitted, known}, nil
}

var errNoOdds = errors.New("pukit: the odds are empty; make them with Regression.Of")

// Frame returns a row for each odds ratio: that of one unit of a number, or of a level against its reference. The columns are feature,
// level, reference, odds_ratio, low and high (its 95% confidence interval), and coefficient and standard_error (of its logarithm).
func (o *Odds) Frame() dataframe.DataFrame {
	if o == nil || o.fitted == nil {
		return dataframe.DataFrame{Err: errNoOdds}
	}
	ratios := o.fitted.Ratios()
	return dataframe.New(slices.Concat([]series.Series{
		frames.Series("feature", ratios, func(r odds.Ratio) string { return r.Feature }),
		frames.Series("level", ratios, func(r odds.Ratio) string { return r.Level }),
		frames.Series("reference", ratios, func(r odds.Ratio) string { return r.Reference }),
	}, intervalColumns("odds_ratio", vec.Map(ratios, func(r odds.Ratio) Interval { return r.Interval })), []series.Series{
		frames.Series("coefficient", ratios, func(r odds.Ratio) float64 { return r.Coefficient }),
		frames.Series("standard_error", ratios, func(r odds.Ratio) float64 { return r.StandardError }),
	})...)
}

// Prevalence returns a row for each value of a feature. The columns are subgroup, rows, labeled_share, and prevalence
// with low and high: the share of the subgroup that is positive, labeled or not, and its 95% confidence interval.
func (o *Odds) Prevalence(feature string) (dataframe.DataFrame, error) {
	if o == nil || o.fitted == nil {
		return frames.Failed(errNoOdds)
	}
	groups, err := o.fitted.By(feature)
	if err != nil {
		return frames.Failed(fmt.Errorf("pukit: %w", err))
	}
	return dataframe.New(append([]series.Series{
		frames.Series("subgroup", groups, func(g odds.Subgroup) string { return g.Name }),
		frames.Series("rows", groups, func(g odds.Subgroup) int { return g.Rows }),
		frames.Series("labeled_share", groups, func(g odds.Subgroup) float64 { return g.Labeled }),
	}, intervalColumns("prevalence", vec.Map(groups, func(g odds.Subgroup) Interval { return g.Prevalence }))...)...), nil
}

func (o *Odds) view() display.View {
	frame := o.Frame()
	if frame.Err != nil {
		return display.Failed(frame.Err)
	}
	card := display.Card{Title: "Modified Logistic Regression", Subtitle: "with 95% confidence intervals", Tables: []display.Table{frames.Table(frame)}}
	card.Add("assumes", "labels selected completely at random (SCAR), and log odds that are linear in the features")
	card.Add("label frequency", "%v", o.LabelFrequency)
	card.Add("prior", "%v", o.Prior)
	if !o.known.Known() {
		card.Notes = []string{"The label frequency was read from the bend of the curve alone, so it is only as right as those assumptions. To settle it, " + prior.HowToSettle + "."}
	}
	return card.View()
}

// String sums the regression up, as [Show] does in a terminal.
func (o *Odds) String() string { return o.view().String() }
