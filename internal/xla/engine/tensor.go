package engine

import (
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/shapes"
	"github.com/gomlx/gomlx/pkg/core/tensors"
)

// Tensor copies values into a tensor with the given dimensions, or a vector if none are given.
func Tensor(values []float32, dimensions ...int) *tensors.Tensor {
	if dimensions == nil {
		dimensions = []int{len(values)}
	}
	return tensors.FromFlatDataAndDimensions(values, dimensions...)
}

// Zeros returns a tensor to [Fill]. On a CPU its first use moves it into the backend's memory, and filling it copies nothing.
func Zeros(dimensions ...int) *tensors.Tensor {
	return tensors.FromShape(shapes.Make(dtypes.Float32, dimensions...))
}

// Fill lets write change a tensor's values in place.
func Fill(t *tensors.Tensor, write func(values []float32)) error {
	return tensors.MutableFlatData(t, write)
}

// Upload is Tensor for large data: the values go to the backend at once, and leave no copy for Go's collector.
func (e *Engine) Upload(values []float32, dimensions ...int) (*tensors.Tensor, error) {
	buffer, err := e.backend.BufferFromFlatData(0, values, shapes.Make(dtypes.Float32, dimensions...))
	if err != nil {
		return nil, err
	}
	return tensors.FromBuffer(e.backend, buffer)
}

// Values copies a tensor's values.
func Values(t *tensors.Tensor) ([]float32, error) { return tensors.CopyFlatData[float32](t) }

// Read is Values into a slice of the tensor's size, for loops that must leave no garbage.
func (e *Engine) Read(t *tensors.Tensor, values []float32) error {
	buffer, err := t.Buffer(e.backend, 0)
	if err != nil {
		return err
	}
	if !e.backend.HasSharedBuffers() {
		return e.backend.BufferToFlatData(buffer, values)
	}
	flat, err := e.backend.BufferData(buffer) // XLA's own copy would wait for another thread
	if err == nil {
		copy(values, flat.([]float32))
	}
	return err
}

// Free releases tensors now: Go's collector does not feel the memory that they hold in XLA.
func Free(all ...*tensors.Tensor) {
	for _, t := range all {
		if t != nil {
			_ = t.FinalizeAll() // nothing can be done about a buffer that will not go
		}
	}
}

// Padded rounds a number of features up, so that data of many widths share one compiled program.
func Padded(features int) int { return (features + 31) / 32 * 32 }
