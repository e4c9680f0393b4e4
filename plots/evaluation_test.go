package plots_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"

	"github.com/pukit-go/pukit/plots"
	"github.com/pukit-go/pukit/pukit"
)

func ExampleROC() {
	evaluation := pukit.Must(pukit.CrossValidate{Prior: 0.5}.Of(pukit.MLR{}, clouds()))
	figure := plots.Grid(3, plots.ROC(evaluation), plots.PrecisionRecall(evaluation), plots.Calibration(evaluation))
	fmt.Println(len(figure.Plots()), figure.Err())
	// Output: 3 <nil>
}

func TestFiguresOfEvaluations(t *testing.T) {
	model := mlr(0.5, clouds())
	judged, cheap := pukit.Must(pukit.Evaluate{}.Of(model, clouds())), pukit.Must(pukit.Evaluate{Resamples: pukit.Off}.Of(model, clouds()))
	importance := pukit.Must(pukit.Importance{}.Of(model, clouds()))
	for want, f := range map[string]*plots.Figure{
		"Bands are 95% confidence intervals": plots.ROC(judged),
		"MLR (model 2)":                      plots.PrecisionRecall(judged, cheap),
		"a prior of 0.5":                     plots.Calibration(cheap),
		importance.Col("feature").Records()[0] + fmt.Sprintf(": %.4g", importance.Col("importance").Float()[0]): plots.Importance(importance),
		"BBE: 0.4":            plots.PriorEstimates(pukit.PriorEstimate{Method: "BBE", Prior: 0.4, Low: 0.3, High: 0.5}),
		"the same Prior":      plots.ROC(judged, pukit.Must(pukit.Evaluate{Prior: 0.6}.Of(model, clouds()))),
		"evaluation is empty": plots.PrecisionRecall(nil),
		"needs the columns":   plots.Importance(dataframe.DataFrame{}),
		"estimate is missing": plots.PriorEstimates(),
	} {
		if !strings.Contains(f.String(), want) {
			t.Errorf("the figure lacks %q:\n%v", want, f)
		}
	}
}
