package explore

import (
	"encoding/json"
	"math"

	"github.com/pukit-go/pukit/internal/output"
	"github.com/pukit-go/pukit/pukit"
)

var summaryOutput = output.File{What: "a report's summary", Mark: `"headline"`}

// A summary is the report's first screen for other programs. The keys that pukit fit also prints have the same meaning.
type summary struct {
	Headline     string          `json:"headline"`
	Method       string          `json:"method"`
	Rows         int             `json:"rows"`
	Labeled      int             `json:"labeled"`
	HiddenLow    float64         `json:"hidden_low"`
	HiddenHigh   float64         `json:"hidden_high"`
	Prior        float64         `json:"prior"`
	PriorLow     float64         `json:"prior_low"`
	PriorHigh    float64         `json:"prior_high"`
	PriorSettled bool            `json:"prior_settled"`
	PriorSource  string          `json:"prior_source"`
	Assumes      string          `json:"assumes,omitempty"`
	ObservedAUC  float64         `json:"observed_auc"`
	Checked      int             `json:"checked"`
	Found        int             `json:"found"`
	AUC          *pukit.Interval `json:"auc,omitempty"` // against the checked rows
	Alerts       []string        `json:"alerts"`
	Next         string          `json:"next"`
}

func (r *Report) saveSummary(path string) error {
	p := r.Model.PriorEstimate()
	low, high := p.Ends()
	s := summary{
		Headline: r.headline(), Method: r.Model.Method(), Rows: r.Data.Rows(), Labeled: r.Data.Labeled(),
		HiddenLow: math.Round(r.hiddenAt(low)), HiddenHigh: math.Round(r.hiddenAt(high)),
		Prior: p.Prior, PriorLow: low, PriorHigh: high, PriorSettled: p.Settled(), PriorSource: p.Origin(),
		ObservedAUC: r.evaluation.Value(pukit.ObservedAUC), Checked: r.progress.Read, Found: r.progress.Found,
		Alerts: append([]string{}, r.alerts()...), Next: r.nextStep(),
	}
	if !p.Settled() {
		s.Assumes = p.Assumption()
	}
	if r.Findings != nil {
		auc := r.checkedAUC()
		s.AUC = &auc
	}
	content, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	return summaryOutput.Write(path, append(content, '\n'))
}
