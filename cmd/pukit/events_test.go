package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestALogAndItsIncidentsGiveEvents(t *testing.T) {
	log, incidents := "pump;at;remark;flow;fault\n", "pump,start\n"
	for i := range 6 * 240 {
		pump, minute, fault := i/240, i%240, 0
		if minute%80 >= 30 && minute%80 < 45 {
			fault = 1
		}
		at := fmt.Sprintf("13/02/2024 %02d:%02d", minute/60, minute%60)
		if log += fmt.Sprintf("P%d;%s;r%d;%d;%d\n", pump, at, i, 20*fault+i*i%7, fault); minute%160 == 30 {
			incidents += fmt.Sprintf("P%d,%s\n", pump, at)
		}
	}
	logFile, known, model := written(t, log), written(t, incidents), filepath.Join(t.TempDir(), "model")
	if _, err := execute(t, "fit", logFile, "--events", known, "--sequence", "pump", "--time", "at", "--ignore", "remark,fault", "--episode-rows", "15", "--out", model); err != nil {
		t.Fatal(err)
	}
	out, scores, err := executeBoth(t, "events", model, logFile, "--events", known, "--truth", "fault")
	lines := strings.Split(strings.TrimSpace(out), "\n")
	if err != nil || len(lines) != 19 || strings.Count(out, ",true,") != 12 || !strings.HasPrefix(lines[2], "P0,13/02/2024 01:50,13/02/2024 02:0") ||
		!strings.Contains(scores, "18 predicted, against 18") {
		t.Errorf("got %v\n%s\n%s", err, out, scores)
	}
}
