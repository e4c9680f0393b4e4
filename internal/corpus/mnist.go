package corpus

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/pukit-go/pukit/internal/corpus/archive"
)

// MNISTSide is the height and width of an image.
const MNISTSide = 28

// MNISTFile matches a file by which a copy of MNIST is recognised.
var MNISTFile = regexp.MustCompile(`(^|/)(train|t10k)-images[-.]idx3-ubyte$`)

// Images are handwritten digits.
type Images struct {
	Digits []byte
	Pixels []byte // image after image, row after row
}

// MNIST reads the images of the wanted digits from the part "train" or "t10k".
func MNIST(a *archive.Archive, part string, wanted []byte) (*Images, error) {
	digits, err := readIDX(a, part+"-labels", nil)
	if err != nil {
		return nil, err
	}
	pixels, err := readIDX(a, part+"-images", []uint32{MNISTSide, MNISTSide})
	if err != nil {
		return nil, err
	}
	const size = MNISTSide * MNISTSide
	if images := len(pixels) / size; images != len(digits) {
		return nil, fmt.Errorf("it has %d images but %d digits for them", images, len(digits))
	}
	var images Images
	for i, digit := range digits {
		if digit > 9 {
			return nil, fmt.Errorf("image %d is said to show %d, which is no digit", i+1, digit)
		}
		if slices.Contains(wanted, digit) {
			images.Digits, images.Pixels = append(images.Digits, digit), append(images.Pixels, pixels[i*size:][:size]...)
		}
	}
	return &images, nil
}

// readIDX reads a file of byte arrays of the given shape.
func readIDX(a *archive.Archive, stem string, shape []uint32) ([]byte, error) {
	rank := len(shape) + 1
	files, err := findAll(a, regexp.MustCompile(fmt.Sprintf(`(^|/)%s[-.]idx%d-ubyte$`, stem, rank)),
		fmt.Sprintf("%s-idx%d-ubyte.gz", stem, rank))
	if err != nil {
		return nil, err
	}
	var values bytes.Buffer
	err = files[0].Read(func(r io.Reader) error {
		const unsignedBytes = 0x800
		header := make([]uint32, 1+rank) // type and rank, count, shape
		if err := binary.Read(r, binary.BigEndian, header); err != nil {
			return fmt.Errorf("its header is truncated (%w)", err)
		}
		if header[0] != uint32(unsignedBytes+rank) || !slices.Equal(header[2:], shape) {
			return fmt.Errorf("its header %v is not that of an MNIST file", header)
		}
		want := int64(1)
		for _, size := range header[1:] {
			want *= int64(size)
		}
		values.Grow(int(min(want, 64<<20)) + bytes.MinRead) // the header is not trusted with more
		n, err := values.ReadFrom(r)
		if err == nil && n != want {
			err = fmt.Errorf("it has %d values, not the %d of its header; it may be truncated", n, want)
		}
		return err
	})
	return values.Bytes(), err
}
