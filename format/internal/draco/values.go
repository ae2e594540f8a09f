package draco

import "example.com/termrast/format/internal/numeric"

// The bitstream numbers the types as package numeric does, and has one more after those.
const boolType = numeric.Float64 + 1

// rawType returns the type of a component of rawValues.
func (a *attribute) rawType() numeric.Type {
	if a.Type == boolType {
		return numeric.Uint8
	}
	return a.Type
}

// wrapped returns the low bits of i as a component of an integer type of up to 32 bits.
func wrapped(i int32, t numeric.Type) float32 {
	switch t {
	case numeric.Int8:
		return float32(int8(i))
	case numeric.Uint8:
		return float32(uint8(i))
	case numeric.Int16:
		return float32(int16(i))
	case numeric.Uint16:
		return float32(uint16(i))
	case numeric.Uint32:
		return float32(uint32(i))
	}
	return float32(i)
}

// grid takes the integer i of component c to origin[c] + i × spacing.
type grid struct {
	origin  []float32
	spacing float32
}

func (r *reader) grid(components int) grid {
	g := grid{origin: make([]float32, components)}
	for c := range g.origin {
		g.origin[c] = r.float32()
	}
	extent := r.float32()
	g.spacing = extent / float32(r.gridSteps(1))
	return g
}

func (r *reader) octahedralGrid() grid {
	return grid{spacing: 2 / float32(r.gridSteps(2)-1)}
}

// gridSteps reads a number of bits and returns the greatest integer that they hold.
func (r *reader) gridSteps(fewestBits int) int {
	bits := r.uint8()
	if bits < fewestBits || bits > 30 {
		r.failf("values are quantized to %d bits", bits)
	}
	return 1<<bits - 1
}

// pointEntries holds each point's entry. It is nil if they are the same.
type pointEntries []int32

func (p pointEntries) of(point int) int {
	if p == nil {
		return point
	}
	return int(p[point])
}

func (t *traversal) pointEntries(pointCorners []int32) pointEntries {
	entries := make(pointEntries, len(pointCorners))
	for point, corner := range pointCorners {
		entries[point] = t.entryAt(corner)
	}
	return entries
}

// convert fills Values from the entries.
func (a *attribute) convert(points int, entries pointEntries) {
	n, raw := a.Components, a.rawType()
	a.Values = make([]float32, points*n)
	for point := range points {
		entry, values := entries.of(point), a.Values[point*n:][:n]
		switch a.storage {
		case quantizedValues:
			for c, i := range a.integers[entry*n:][:n] {
				values[c] = float32(float32(i)*a.spacing) + a.origin[c]
			}
		case octahedralValues:
			s, t := a.integers[2*entry], a.integers[2*entry+1]
			values[0], values[1], values[2] = unitVector(float32(float32(s)*a.spacing)-1, float32(float32(t)*a.spacing)-1)
		case integerValues:
			for c, i := range a.integers[entry*n:][:n] {
				values[c] = wrapped(i, a.Type)
			}
		default:
			for c := range values {
				values[c] = float32(raw.At(a.raw[(entry*n+c)*raw.Size():]))
			}
		}
	}
}
