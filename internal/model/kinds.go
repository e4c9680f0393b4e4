package model

import (
	"encoding/json"
	"fmt"
	"reflect"
	"sync"
)

// kinds maps the names in model files to functions that read a scorer, and names maps types to those names.
var kinds, names sync.Map

type reader = func(content []byte) (Scorer, error)

// Register lets models with a scorer of that type be saved and loaded. Each learner's package registers its own.
func Register[S Scorer](kind string) { RegisterWrapped(kind, func(s S) Scorer { return s }) }

// RegisterWrapped is Register for a user's type, which a Scorer wraps. That scorer's method Unwrap() any must return it.
func RegisterWrapped[T any](kind string, wrap func(T) Scorer) {
	names.Store(reflect.TypeFor[T](), kind)
	kinds.Store(kind, func(content []byte) (Scorer, error) {
		var value T
		err := json.Unmarshal(content, &value)
		return wrap(value), err
	})
}

func encodeScorer(scorer Scorer) (kind string, content []byte, err error) {
	var value any = scorer
	if users, ok := scorer.(interface{ Unwrap() any }); ok {
		value = users.Unwrap()
	}
	name, _ := names.Load(reflect.TypeOf(value))
	kind, known := name.(string)
	if !known {
		return "", nil, fmt.Errorf("its scorer is not registered; call pukit.RegisterScorer[%T]() first", value)
	}
	content, err = json.Marshal(value)
	return kind, content, err
}

func decodeScorer(kind string, content []byte, columns int) (Scorer, error) {
	scorer, err := readScorer(kind, content)
	if err != nil {
		return nil, err
	}
	if err := checkMembers([]Member{{scorer}}, columns); err != nil {
		return nil, damaged(err)
	}
	return scorer, nil
}

func readScorer(kind string, content []byte) (Scorer, error) {
	stored, _ := kinds.Load(kind)
	read, known := stored.(reader)
	if !known {
		return nil, fmt.Errorf("its scorer is of kind %q, which is not known here; upgrade pukit or, if the scorer is your own, call RegisterScorer", kind)
	}
	scorer, err := read(content)
	if err != nil {
		return nil, damaged(err)
	}
	return scorer, nil
}
