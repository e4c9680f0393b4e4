package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pukit-go/pukit/internal/infer/threshold"
	"github.com/pukit-go/pukit/pukit"
)

func methodNames() string {
	return strings.Join(slices.Sorted(maps.Keys(pukit.Learners())), ", ")
}

func learnerNamed(name string) (pukit.Learner, error) {
	learner, known := pukit.Learners()[strings.ToLower(name)]
	if !known {
		return nil, fmt.Errorf("--method is %q; use one of %s", name, methodNames())
	}
	return learner, nil
}

// withSetting returns the learner with one field set from NAME=VALUE, where the value is JSON or "off".
func withSetting(learner pukit.Learner, setting string) (pukit.Learner, error) {
	name, text, _ := strings.Cut(setting, "=")
	if strings.EqualFold(text, "off") {
		text = fmt.Sprint(pukit.Off)
	}
	changed := reflect.New(reflect.TypeOf(learner)).Elem()
	changed.Set(reflect.ValueOf(learner))
	field := changed.FieldByNameFunc(func(field string) bool { return strings.EqualFold(field, name) })
	if !field.CanSet() {
		return nil, fmt.Errorf("--set %s: %s has no hyperparameter %q; it has: %s", setting, learner.Traits().Name, name, strings.Join(settingNames(learner), ", "))
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(field.Addr().Interface()); err != nil || decoder.More() {
		return nil, fmt.Errorf("--set %s: give %s a value of type %s, written as in JSON", setting, name, field.Type())
	}
	learner, _ = changed.Interface().(pukit.Learner)
	return learner, nil
}

func settingNames(learner pukit.Learner) []string {
	var names []string
	for _, field := range reflect.VisibleFields(reflect.TypeOf(learner)) {
		if field.IsExported() && !field.Anonymous {
			names = append(names, field.Name)
		}
	}
	return names
}

// thresholdFlag is the value of --threshold. Unset, it leaves the model as it is.
type thresholdFlag struct {
	text string
	rule pukit.Threshold
}

func (f *thresholdFlag) addTo(cmd *cobra.Command, byDefault string) {
	cmd.Flags().StringVar(&f.text, "threshold", "",
		"the `RULE` for calling a row positive: "+strings.Join(threshold.Names[:], ", ")+", or a number (default: "+byDefault+")")
}

func (f *thresholdFlag) parse() error {
	if f.text == "" {
		return nil
	}
	rule, err := threshold.Parse(f.text)
	if err != nil {
		return fmt.Errorf("--threshold %w", err)
	}
	f.rule = pukit.Threshold(rule)
	return nil
}

func (f *thresholdFlag) apply(model *pukit.Model) (*pukit.Model, error) {
	if f.text == "" {
		return model, nil
	}
	return model.WithThreshold(f.rule)
}
