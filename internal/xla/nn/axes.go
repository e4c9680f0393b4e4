package nn

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/xla/engine"
)

const (
	// spareAxes are iterated beside those that are wanted, which makes the last of these converge sooner.
	spareAxes = 32
	// axisPasses over the data leave the axes with more than 99% of the variance that exact ones have.
	axisPasses = 6
	blockRows  = 512
)

// Project returns the scaler with the training columns' first principal axes. These are not whitened, but divided
// by one number that makes their mean variance 1, so that input noise drowns the weak axes first.
//
// It uses subspace iteration (Halko, Martinsson and Tropp 2011), whose cost grows only linearly with the
// number of columns. The axes are exact if there are no more than 32 other columns.
func (s Scaler) Project(ctx context.Context, e *engine.Engine, columns [][]float64, components int) (Scaler, error) {
	c := covariance{engine: e, rows: len(columns[0])}
	defer func() { engine.Free(c.blocks...) }()
	if err := c.load(s, columns); err != nil {
		return s, err
	}
	size, passes := components+spareAxes, axisPasses
	if size >= len(columns) {
		size, passes = len(columns), 1
	}
	basis, image, rng := mat.NewDense(size, len(columns), nil), mat.NewDense(size, len(columns), nil), rand.New(rand.NewPCG(1, 1))
	image.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, image)
	for range passes {
		basis, image = orthonormalise(image), basis
		if err := errors.Join(ctx.Err(), c.multiply(image, basis)); err != nil {
			return s, err
		}
	}

	var within, rotation, axes mat.Dense // within is the covariance inside the subspace
	within.Mul(basis, image.T())
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(size, within.RawMatrix().Data), true) {
		return s, errors.New("the principal axes cannot be found; set Components to Off")
	}
	eigen.VectorsTo(&rotation)
	axes.Mul(rotation.T(), basis)
	first := size - components // eigenvalues ascend
	spread := math.Sqrt(max(stat.Mean(eigen.Values(nil)[first:], nil), 1e-12))
	s.Axes, s.Shifts = &Matrix{Rows: components, Columns: len(columns)}, nil
	for k := size - 1; k >= first; k-- {
		axis := axes.RawRowView(k)
		// An axis's sign is arbitrary. Fixing it keeps rounding from giving two backends different inputs.
		floats.Scale(math.Copysign(1/spread, floats.Max(axis)+1.001*floats.Min(axis)), axis)
		s.Shifts = append(s.Shifts, float32(-floats.Dot(axis, c.centre)))
		for _, v := range axis {
			s.Axes.Values = append(s.Axes.Values, float32(v))
		}
	}
	return s, nil
}

// orthonormalise works on the rows in place, by Gram-Schmidt. A row that adds no direction becomes zero.
func orthonormalise(vectors *mat.Dense) *mat.Dense {
	for k := range vectors.RawMatrix().Rows {
		v := vectors.RawRowView(k)
		before := floats.Norm(v, 2)
		for j := range k {
			floats.AddScaled(v, -floats.Dot(v, vectors.RawRowView(j)), vectors.RawRowView(j))
		}
		if left := floats.Norm(v, 2); left > 1e-9*before {
			floats.Scale(1/left, v)
		} else {
			clear(v)
		}
	}
	return vectors
}

// A covariance multiplies by the covariance matrix of the standardised columns, without forming it.
type covariance struct {
	engine *engine.Engine
	rows   int
	centre []float64         // not quite zero, because of clipping
	blocks []*tensors.Tensor // each [padded columns, blockRows]
}

func (c *covariance) load(s Scaler, columns [][]float64) error {
	c.centre = make([]float64, len(columns))
	width := engine.Padded(len(columns))
	values := make([]float32, width*blockRows)
	for from := 0; from < c.rows; from += blockRows {
		clear(values)
		for j, column := range columns {
			var sum float32
			for i, v := range column[from:min(from+blockRows, c.rows)] {
				z := standardise(v, s.Means[j], s.Scales[j])
				values[j*blockRows+i], sum = z, sum+z
			}
			c.centre[j] += float64(sum) / float64(c.rows)
		}
		block, err := c.engine.Upload(values, width, blockRows)
		if err != nil {
			return err
		}
		c.blocks = append(c.blocks, block)
	}
	return nil
}

// addBlock takes a block X, the vectors V and a sum, and adds X·Xᵀ·Vᵀ to the sum.
var addBlock = engine.Program{Key: "covariance", Build: func(in []*Node) []*Node {
	return []*Node{Add(in[2], outer(in[0], product(in[1], in[0])))}
}}

// multiply sets each row of image to the covariance times that row of vectors.
func (c *covariance) multiply(image, vectors *mat.Dense) error {
	count, columns := vectors.Dims()
	size, width := engine.Padded(count), engine.Padded(columns)
	values := make([]float32, size*width)
	sum := engine.Tensor(values, width, size)
	for k := range count {
		for j, v := range vectors.RawRowView(k) {
			values[k*width+j] = float32(v)
		}
	}
	padded := engine.Tensor(values, size, width)
	defer func() { engine.Free(padded, sum) }()
	for _, block := range c.blocks {
		out, err := c.engine.Run(addBlock, block, padded, sum)
		if err != nil {
			return err
		}
		engine.Free(sum)
		sum = out[0]
	}
	values, err := engine.Values(sum)
	if err != nil {
		return err
	}
	for k := range count {
		along := floats.Dot(vectors.RawRowView(k), c.centre)
		for j, centre := range c.centre {
			image.Set(k, j, float64(values[j*size+k])/float64(c.rows)-along*centre)
		}
	}
	return nil
}
