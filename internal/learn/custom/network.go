package custom

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"

	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/learn/network"
	"github.com/pukit-go/pukit/internal/model"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/internal/xla/engine"
	"github.com/pukit-go/pukit/internal/xla/nn"
)

func init() { model.Register[graphScorer]("graph") }

// A Network is a user's classifier.
type Network interface {
	Logits(w Weights, inputs *graph.Node) *graph.Node
	// Unwrap returns the user's value, whose type and fields a model file holds.
	Unwrap() any
}

type reader = func(settings []byte) (Network, error)

// networkReaders maps the names of types in model files to their readers.
var networkReaders sync.Map

// Register lets a model file bring back a network of that type.
func Register(of reflect.Type, wrap func(any) Network) {
	networkReaders.Store(of.String(), func(settings []byte) (Network, error) {
		value := reflect.New(of)
		err := json.Unmarshal(settings, value.Interface())
		return wrap(value.Elem().Interface()), err
	})
}

// Weights gives a [Network] its trainable matrices. Asking for a name makes the matrix, and asking again shares it.
type Weights struct {
	matrix func(name string, rows, columns int, bound float64) *graph.Node
}

// Sized returns the named weights, which start uniform within ±1/√inputs.
func (w Weights) Sized(name string, rows, columns, inputs int) *graph.Node {
	if rows < 1 || columns < 1 || float64(rows)*float64(columns) > 1<<27 {
		panic(fmt.Sprintf("the weights %q are to be %d × %d; give positive sizes that fit in memory", name, rows, columns))
	}
	node := w.matrix(network.Representation+"/"+name, rows, columns, 1/math.Sqrt(float64(inputs)))
	if node == nil || node.Shape().Dim(0) != rows || node.Shape().Dim(1) != columns {
		panic(fmt.Sprintf("the network has no weights %q of %d × %d; give each layer its own name, and fit again after changing the network", name, rows, columns))
	}
	return node
}

func givenWeights(nodes nn.Nodes) Weights {
	return Weights{func(name string, _, _ int, _ float64) *graph.Node { return nodes[name] }}
}

func logitsOf(network Network, w Weights, inputs *graph.Node) *graph.Node {
	logits, rows := network.Logits(w, inputs), inputs.Shape().Dim(1)
	if logits == nil || logits.Shape().Size() != rows {
		panic(fmt.Sprintf("the network must give one logit for each of %d rows; end it with a Dense layer of 1 unit", rows))
	}
	return graph.Reshape(logits, rows)
}

// firstWeights traces the network, and draws each matrix that it asks for.
func firstWeights(job learn.Job, network Network, inputs int, rng *rand.Rand) (nn.Weights, error) {
	weights := nn.Weights{}
	err := trace(job, func(zeros func(dimensions ...int) *graph.Node) {
		logitsOf(network, Weights{func(name string, rows, columns int, bound float64) *graph.Node {
			if _, made := weights[name]; !made {
				weights.Uniform(name, rows, columns, bound, rng)
			}
			return zeros(weights[name].Rows, weights[name].Columns)
		}}, zeros(inputs, scoringBlock))
	})
	if err == nil && len(weights) == 0 {
		err = errors.New("the network has no weights to train; take them from Weights.Dense or Weights.Matrix")
	}
	return weights, err
}

// scoringBlock is the one number of rows that scoring compiles for, so that a row's rounding does not depend on how many there are.
const scoringBlock = 256

// A graphScorer runs a user's network on the backend.
type graphScorer struct {
	Type     string          `json:"type"`
	Settings json.RawMessage `json:"settings"`
	Scaler   nn.Scaler       `json:"scaler"`
	Weights  nn.Weights      `json:"weights"`
	// Probe holds the logits of some fixed inputs. The file holds no code, so only they can tell that the network has been rewritten.
	Probe []float32 `json:"probe"`

	network Network // nil when read from a file
	key     string
}

func newGraphScorer(network Network, scaler nn.Scaler, weights nn.Weights) (s graphScorer, err error) {
	s = graphScorer{Type: reflect.TypeOf(network.Unwrap()).String(), Scaler: scaler, Weights: weights, network: network, key: unsharedKey()}
	s.Settings, _ = json.Marshal(network.Unwrap()) // settings that are not data, such as a function, only keep it from being saved
	s.Probe, err = s.logits(probeRows, s.probeInputs())
	return s, err
}

// MarshalJSON refuses a network that a file could not bring back.
func (s graphScorer) MarshalJSON() ([]byte, error) {
	if s.Settings == nil {
		return nil, fmt.Errorf("the fields of its network %s cannot be written as JSON", s.Type)
	}
	type plain graphScorer
	return json.Marshal(plain(s))
}

const probeRows = 8

func (s graphScorer) probeInputs() func(row int) []float32 {
	inputs := make([]float32, s.Scaler.Outputs())
	return func(row int) []float32 {
		for j := range inputs {
			inputs[j] = float32(2 * math.Sin(float64((row+1)*(j+1))))
		}
		return inputs
	}
}

// withNetwork rebuilds the network of a scorer that was read from a file.
func (s graphScorer) withNetwork() (graphScorer, error) {
	stored, _ := networkReaders.Load(s.Type)
	read, known := stored.(reader)
	if !known {
		return s, fmt.Errorf("its network %s is code that this program lacks; declare it, and call pukit.RegisterNetwork", s.Type)
	}
	var err error
	if s.network, err = read(s.Settings); err != nil {
		return s, fmt.Errorf("the settings of its network %s cannot be read: %w", s.Type, err)
	}
	s.key = unsharedKey()
	probe, err := s.logits(probeRows, s.probeInputs())
	if err == nil && !slices.EqualFunc(probe, s.Probe, func(a, b float32) bool { return math.Abs(float64(a-b)) <= 1e-2*(1+math.Abs(float64(b))) }) {
		err = fmt.Errorf("its network %s no longer computes what it did in training; restore its code and export its fields, or fit again", s.Type)
	}
	return s, err
}

// Probabilities implements [model.Scorer].
func (s graphScorer) Probabilities(data *sample.Sample) (_ []float64, err error) {
	if s.network == nil {
		if s, err = s.withNetwork(); err != nil {
			return nil, err
		}
	}
	logits, err := s.logits(data.Rows(), s.Scaler.Reader(data.Matrix().Dense()))
	return vec.Map(logits, func(z float32) float64 { return numeric.Sigmoid(float64(z)) }), err
}

func (s graphScorer) logits(rows int, read func(row int) []float32) (logits []float32, err error) {
	e, err := engine.Acquire(context.Background())
	if err != nil {
		return nil, err
	}
	defer e.Release()
	names := slices.Sorted(maps.Keys(s.Weights))
	weights := vec.Map(names, func(name string) *tensors.Tensor {
		return engine.Tensor(s.Weights[name].Values, s.Weights[name].Rows, s.Weights[name].Columns)
	})
	defer engine.Free(weights...)
	program := engine.Program{Key: s.key, Build: func(in []*graph.Node) []*graph.Node {
		nodes := nn.Nodes{}
		for i, name := range names {
			nodes[name] = in[1+i]
		}
		return []*graph.Node{logitsOf(s.network, givenWeights(nodes), graph.Transpose(in[0], 0, 1))}
	}}
	width := s.Scaler.Outputs()
	for from := 0; from < rows; from += scoringBlock {
		n, block := min(scoringBlock, rows-from), make([]float32, scoringBlock*width)
		for i := range n {
			copy(block[i*width:], read(from+i))
		}
		inputs := engine.Tensor(block, scoringBlock, width)
		out, err := e.Evaluate(program, append([]*tensors.Tensor{inputs}, weights...)...)
		engine.Free(inputs)
		if err != nil {
			return nil, err
		}
		logits = append(logits, out[0][:n]...)
	}
	return logits, nil
}

// Check implements [model.Checked].
func (s graphScorer) Check(columns int) error {
	if len(s.Probe) != probeRows || len(s.Weights) == 0 {
		return errors.New("its network is incomplete")
	}
	return cmp.Or(s.Scaler.Check(columns), s.Weights.Check())
}

// Facts implements [model.Checked].
func (graphScorer) Facts() model.Facts { return model.Facts{} }
