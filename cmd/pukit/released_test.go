package main

import (
	"os"
	"strings"
	"testing"

	"github.com/pukit-go/pukit/internal/infer/metric"
	"github.com/pukit-go/pukit/internal/infer/threshold"
	"github.com/pukit-go/pukit/pukit"
)

// Each line of testdata/released.txt is a command of the last release, and then its flags.
func TestReleasedCommandsKeepTheirFlags(t *testing.T) {
	for line := range strings.Lines(string(pukit.Must(os.ReadFile("testdata/released.txt")))) {
		name, flags, _ := strings.Cut(line, ":")
		command, rest, err := newRootCommand().Find(strings.Fields(name))
		if err != nil || len(rest) > 0 {
			t.Errorf("the command %q is gone: %v", name, err)
			continue
		}
		for flag := range strings.FieldsSeq(flags) {
			if command.Flag(flag) == nil {
				t.Errorf("%s has lost --%s", name, flag)
			}
		}
	}
	for method := range strings.FieldsSeq(`auto bagging balanced-nnpu chain deepspu dist-pu elkan-noto extra-trees logistic mlr neural-mlr
		nnpu oracle pn propensity-weighted sar-em spy upu vpu`) {
		if _, err := learnerNamed(method); err != nil {
			t.Error(err)
		}
	}
}

func TestTheManualListsEveryLearnerRuleAndMetric(t *testing.T) {
	commands, metrics := string(pukit.Must(os.ReadFile("../../docs/command-line.md"))), string(pukit.Must(os.ReadFile("../../docs/evaluation.md")))
	for page, names := range map[string][]string{commands: append(strings.Split(methodNames(), ", "), threshold.Names[:]...), metrics: metric.Names(false)} {
		for _, name := range names {
			if !strings.Contains(page, "`"+name+"`") {
				t.Errorf("%.30q lacks `%s`", page, name)
			}
		}
	}
}
