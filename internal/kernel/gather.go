package kernel

// Meshes store the coordinates of a vertex together, and kernels want one coordinate of many vertices in a vector.
// A gather loads each vertex whole and transposes. The load takes a word too many, which is harmless unless
// a list ends with its page of memory. That is left to Go.

import (
	"unsafe"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
)

// MaxGathered is the most vertices or triangles that the kernels for meshes take at once.
const MaxGathered = MaxVertices

// Columns holds vectors as all X, all Y and all Z.
type Columns [3][MaxGathered]float32

func (c *Columns) at(i int) Vec { return Vec{c[0][i], c[1][i], c[2][i]} }

// At returns one of the vectors.
func (c *Columns) At(i uint8) geom.Vec3f { return geom.Vec3f(c.at(int(i))) }

func (c *Columns) set(i int, v Vec) { c[0][i], c[1][i], c[2][i] = v.X, v.Y, v.Z }

// Bounds returns the box around the first n vectors.
func (c *Columns) Bounds(n int) geom.Box {
	least, most, _, _, _ := Bound(c[0][:], c[1][:], c[2][:], new(Linear), n)
	return geom.Box{Min: geom.Vec3f(least).Wide(), Max: geom.Vec3f(most).Wide()}
}

var sequence = func() (numbers [MaxGathered]uint32) {
	for i := range numbers {
		numbers[i] = uint32(i)
	}
	return numbers
}()

// Load sets the columns to the first n vectors.
func (c *Columns) Load(vectors []geom.Vec3f, n int) { c.Gather(vectors, sequence[:n]) }

// Gather sets the columns to the vectors at the indices.
func (c *Columns) Gather(vectors []geom.Vec3f, indices []uint32) {
	Gather(c[0][:], c[1][:], c[2][:], vectors, indices, geom.Vec3f{})
}

// Gather sets xs, ys and zs to the vectors at the indices, less an origin. It writes no further elements.
func Gather(xs, ys, zs []float32, vectors []geom.Vec3f, indices []uint32, origin geom.Vec3f) {
	n := len(indices)
	if canLoad(vectors, indices, n) {
		GatherUnchecked(xs[:n], ys[:n], zs[:n], grow.As[Vec](vectors), indices, (*Vec)(&origin))
		return
	}
	gatherUnchecked(xs[:n], ys[:n], zs[:n], grow.As[Vec](vectors), indices, (*Vec)(&origin))
}

// GatherCorners sets out to the vectors at each corner of triangles, which have three indices each.
func GatherCorners(out *[3]Columns, vectors []geom.Vec3f, indices []uint32) {
	if n := len(out[0][0][:len(indices)/3]); canLoad(vectors, indices, n) {
		GatherCornersUnchecked(out, grow.As[Vec](vectors), indices, n)
	} else {
		gatherCornersUnchecked(out, grow.As[Vec](vectors), indices, n)
	}
}

// canLoad reports whether the unchecked kernels may take n items that have these indices.
func canLoad(vectors []geom.Vec3f, indices []uint32, n int) bool {
	const smallestPage = 4096
	readable := int64(len(vectors))
	if end := uintptr(unsafe.Pointer(unsafe.SliceData(vectors))) + 12*uintptr(len(vectors)); end%smallestPage == 0 {
		readable--
	}
	return Using > Go && n >= Widest && int64(GreatestIndex(indices)) < readable
}

// gatherUnchecked is [Gather] for at least Widest indices, all in range. It reads the word after the last vector.
//
//kernel:twin exact
func gatherUnchecked(xs, ys, zs []float32, vectors []Vec, indices []uint32, origin *Vec) {
	xs, ys, zs = xs[:len(indices)], ys[:len(indices)], zs[:len(indices)]
	for i, index := range indices {
		v := vectors[index].sub(*origin)
		xs[i], ys[i], zs[i] = v.X, v.Y, v.Z
	}
}

// gatherCornersUnchecked is [GatherCorners] for n triangles, on the terms of [GatherUnchecked].
//
//kernel:twin exact
func gatherCornersUnchecked(out *[3]Columns, vectors []Vec, indices []uint32, n int) {
	for i := range n {
		for k, index := range [3]uint32(indices[3*i:]) {
			out[k].set(i, vectors[index])
		}
	}
}
