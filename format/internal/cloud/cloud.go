// Package cloud turns tables of points, in any layout, into a scene. The readers of
// point clouds describe their attributes, and then pass blocks of rows from all CPUs.
package cloud

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/numeric"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/scene"
)

const (
	// MaxNumbers is the most numbers that one point may have.
	MaxNumbers = 4096
	// batchSize is how many points are converted at a time, so that their rows stay in the nearest cache.
	batchSize = 512
)

// Builder collects one point cloud.
type Builder struct {
	attributes       []Attribute
	position, normal triple
	colors           colors
	fields           []field
	mesh             scene.Mesh

	originLock sync.Mutex
	origin     assemble.Origin
	// chosen holds the origin once it is settled, for reading with no lock.
	chosen atomic.Pointer[geom.Vec3]
}

type field struct {
	*Attribute
	column numeric.Column
}

// New returns a builder that has no points, and room for capacity.
func New(attributes []Attribute, capacity int) (*Builder, error) {
	k := keysOf(attributes)
	b := &Builder{attributes: attributes, position: k.findTriple(positionNames), normal: k.findTriple(normalNames), colors: findColors(k)}
	if !b.position.found() {
		return nil, errNoPosition(attributes)
	}
	if err := assemble.CheckLimits(0, capacity); err != nil {
		return nil, err
	}
	b.mesh = scene.Mesh{Kind: scene.Points, Positions: make([]geom.Vec3f, 0, capacity)}
	used := slices.Concat(b.position[:], b.normal[:], b.colors.channels[:], []int{b.colors.packed, b.colors.alpha})
	for i := range attributes {
		if a := &attributes[i]; !slices.Contains(used, i) {
			b.fields = append(b.fields, field{a, a.storedType().NewColumn(capacity * a.count())})
		}
	}
	return b, nil
}

// CheckWidth refuses points of more than [MaxNumbers] numbers.
func CheckWidth(numbers int) error {
	if numbers > MaxNumbers {
		return fmt.Errorf("%d values for each point are %w of %d", numbers, scene.ErrLimit, MaxNumbers)
	}
	return nil
}

// IsField reports whether the number at an offset in a row belongs to a field, and so is no part of a position, colour or normal.
func (b *Builder) IsField(offset int) bool {
	return slices.ContainsFunc(b.fields, func(f field) bool { return f.Offset <= offset && offset < f.Offset+f.count() })
}

// Len returns the number of points.
func (b *Builder) Len() int { return len(b.mesh.Positions) }

// Resize sets the number of points, which must not shrink. [Builder.Put] fills in the new ones.
func (b *Builder) Resize(n int) {
	room := max(n, cap(b.mesh.Positions))
	b.mesh.Positions = resized(b.mesh.Positions, n, room)
	if b.normal.found() {
		b.mesh.Normals = resized(b.mesh.Normals, n, room)
	}
	if b.colors.found() {
		b.colors.list = resized(b.colors.list, n, room)
	}
	for _, f := range b.fields {
		f.column.Resize(n * f.count())
	}
}

func resized[T any](list []T, n, room int) []T { return grow.By(list, room-len(list))[:n] }

// Append adds points at the end.
func (b *Builder) Append(rows Rows) error {
	first := b.Len()
	if err := assemble.CheckLimits(0, first+rows.Count); err != nil {
		return err
	}
	b.Resize(first + rows.Count)
	b.Put(first, rows)
	return nil
}

// Put sets the points from first on. Calls for different points may run at once.
// The earliest call chooses the origin, so it should be for the file's first points.
func (b *Builder) Put(first int, rows Rows) {
	var scratch [3][batchSize]float64
	grow.Commit(b.mesh.Positions[first:][:rows.Count])
	if b.colors.found() {
		grow.Commit(b.colors.list[first:][:rows.Count])
	}
	for end := first + rows.Count; first < end; first, rows.Skip = first+batchSize, rows.Skip+batchSize {
		n := min(batchSize, end-first)
		read := func(t triple) (x, y, z []float64) {
			for axis, i := range t {
				rows.read(scratch[axis][:n], &b.attributes[i], 0)
			}
			return scratch[0][:n], scratch[1][:n], scratch[2][:n]
		}
		x, y, z := read(b.position)
		origin, positions := b.chooseOrigin(x, y, z), b.mesh.Positions[first:][:n]
		for i := range positions {
			positions[i] = geom.V(x[i], y[i], z[i]).Sub(origin).Narrow()
		}
		if b.normal.found() {
			x, y, z = read(b.normal)
			for i := range x {
				b.mesh.Normals[first+i] = geom.V(x[i], y[i], z[i]).Narrow()
			}
		}
		if b.colors.channels.found() {
			x, y, z = read(b.colors.channels)
			b.colors.put(first, x, y, z, b.attributes[b.colors.channels[0]].Type)
		} else if b.colors.packed >= 0 {
			b.colors.putPacked(first, scratch[0][:n], rows, b.attributes[b.colors.packed])
		}
		for _, f := range b.fields {
			for k := range f.count() {
				at := first*f.count() + k
				if rows.Bytes != nil && f.Scale == 0 && f.Missing == nil {
					f.column.Copy(at, f.count(), rows.bytesOf(f.Attribute, k), f.Stride, n, f.Mask)
					continue
				}
				rows.read(scratch[0][:n], f.Attribute, k)
				f.column.Set(at, f.count(), scratch[0][:n])
			}
		}
	}
}

// chooseOrigin returns the origin, once these coordinates have had their chance to choose it.
func (b *Builder) chooseOrigin(x, y, z []float64) geom.Vec3 {
	if at := b.chosen.Load(); at != nil {
		return *at
	}
	positions := make([]geom.Vec3, len(x))
	for i := range positions {
		positions[i] = geom.V(x[i], y[i], z[i])
	}
	b.originLock.Lock()
	defer b.originLock.Unlock()
	chosen := b.origin.Choose(positions)
	at := b.origin.Transform().Column(3)
	if chosen {
		b.chosen.Store(&at)
	}
	return at
}

// Scene returns the cloud. A survey has z up, and otherwise its shape decides.
func (b *Builder) Scene() *scene.Scene {
	m := &b.mesh
	m.Colors = b.colors.finish()
	assemble.Paint(m, nil)
	assemble.Shade(m)
	for _, f := range b.fields {
		values := f.column.Values()
		if wide, ok := values.(scene.Array[float64]); ok {
			values = numeric.Compact(wide)
		}
		classes := f.Classes || numeric.NamesClasses(f.Name)
		m.Fields = append(m.Fields, scene.Field{Name: f.Name, Components: f.Count, Classes: classes, Values: values})
	}
	s := NewScene(&b.origin, m)
	if slices.Contains([]string{"longitude", "lon", "long", "lng"}, key(b.attributes[b.position[0]].Name)) {
		SetGeographic(s)
	}
	return s
}

// ReadRecords reads a cloud from count binary records of a size, which begin at offset.
// If swap is set, it first gets each block of them to make little-endian.
func ReadRecords(src *source.Source, attributes []Attribute, offset int64, count uint64, size int, swap func([]byte)) (*Builder, error) {
	const blockBytes = 256 << 10
	if err := CheckRoom(src, offset, count, max(size, 1)); err != nil {
		return nil, err
	}
	b, err := New(attributes, int(count))
	if err != nil {
		return nil, err
	}
	b.Resize(int(count))
	return b, EachBlock(src, int(count), max(blockBytes/size, 1), func(from, to int, buffer *[]byte) error {
		if err := ReadInto(buffer, src, offset+int64(from)*int64(size), (to-from)*size); err != nil {
			return err
		}
		if swap != nil {
			swap(*buffer)
		}
		b.Put(from, Rows{Bytes: *buffer, Count: to - from})
		return nil
	})
}

// ReadPlanes fills the builder with count points from data, which holds all of them.
func (b *Builder) ReadPlanes(src *source.Source, data []byte, count int) error {
	b.Resize(count)
	return EachBlock(src, count, 32*batchSize, func(from, to int, _ *[]byte) error {
		b.Put(from, Rows{Bytes: data, Count: to - from, Skip: from})
		return nil
	})
}
