package rasterizer

import (
	"slices"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
)

// paddedMap is a grid of values that filters pass over as one long row. Beside the first and the
// last column they read the ends of other rows, and above and below the grid they read a border.
type paddedMap struct {
	values              []float32
	width, size, margin int
	border              float32
}

// reset makes room for a grid, which holds anything, and for taps that reach some columns and rows away.
func (m *paddedMap) reset(width, height, reach int, border float32) {
	m.width, m.size, m.margin, m.border = width, width*height, reach*(width+1), border
	m.values = grow.Reuse(m.values, m.size+2*m.margin+kernel.Widest)
	grow.Fill(m.values[:m.margin], border)
	grow.Fill(m.from(m.size), border)
}

// from returns the values from an index in the grid on.
func (m *paddedMap) from(index int) []float32 { return m.values[m.margin+index:] }

// around returns the values from an index on, and those a step from them.
func (m *paddedMap) around(index, step int) kernel.Neighbours {
	above, below := index-step*m.width, index+step*m.width
	return kernel.Neighbours{
		Middle:  m.from(index),
		Sides:   [4][]float32{m.from(index - step), m.from(index + step), m.from(above), m.from(below)},
		Corners: [4][]float32{m.from(above - step), m.from(above + step), m.from(below - step), m.from(below + step)},
	}
}

// padded returns values with room after them, without which a kernel would not run in vectors.
func padded[T any](values *[]T) []T {
	*values = slices.Grow(*values, kernel.Widest)
	return (*values)[:len(*values)+kernel.Widest]
}

// chunkSize is how many values a worker filters at a time. It is whole vectors.
const chunkSize = 1 << 14

func (m *paddedMap) chunks() int { return (m.size + chunkSize - 1) / chunkSize }

func (m *paddedMap) chunk(index int) (first, n int) {
	return index * chunkSize, min(chunkSize, m.size-index*chunkSize)
}

// endChunk mends the border after a kernel has written up to an index, and so the rest of its last vector.
func (m *paddedMap) endChunk(end int) {
	if end == m.size {
		grow.Fill(m.from(end)[:kernel.Widest], m.border)
	}
}
