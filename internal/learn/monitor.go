package learn

import (
	"cmp"
	"maps"
	"sync"

	"github.com/pukit-go/pukit/internal/chart"
	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/model"
	"github.com/pukit-go/pukit/internal/numeric"
)

// A Monitor collects a fit's history and shows it as it grows. A nil monitor discards it.
type Monitor struct {
	progress *display.Progress
	curve    chart.LossCurve
	note     string // when set, steps only move the bar, under this note

	mu       sync.Mutex
	history  []model.Step
	expected int
	done     int
}

// NewMonitor starts the progress bar, unless quiet is set. The caller must stop it.
func NewMonitor(title string, quiet bool) *Monitor {
	m := &Monitor{}
	if !quiet {
		m.progress = display.Start(title, 0)
		m.progress.SetFigure(m.curve.View)
	}
	return m
}

// Aside returns the job for work that comes before the fit proper and is no part of its history.
func (j Job) Aside(note string) Job {
	if j.Monitor != nil {
		j.Monitor = &Monitor{progress: j.Monitor.progress, note: note}
	}
	return j
}

// Expect announces that many more steps.
func (m *Monitor) Expect(steps int) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.expected += steps
	m.progress.SetTotal(m.expected)
	m.progress.Set(m.done, m.note)
}

func (m *Monitor) record(phase string, terms map[string]float64) {
	if m == nil {
		return
	}
	terms = maps.Clone(terms)
	maps.DeleteFunc(terms, func(_ string, v float64) bool { return !numeric.Finite(v) })
	m.mu.Lock()
	defer m.mu.Unlock()
	m.done++
	if m.note == "" {
		m.history = append(m.history, model.Step{Phase: phase, Terms: terms})
		if cost, recorded := terms["cost"]; recorded && m.progress != nil {
			m.curve.Add("cost", m.done, cost)
		}
	}
	m.progress.Set(m.done, cmp.Or(m.note, phase))
}

// Finish ends the bar and returns the history.
func (m *Monitor) Finish() []model.Step {
	m.progress.Done()
	return m.history
}

// Stop removes the bar of a fit that did not finish.
func (m *Monitor) Stop() { m.progress.Stop() }
