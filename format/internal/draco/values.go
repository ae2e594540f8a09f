package draco

import "math"

// size returns the bytes of one component.
func (t Type) size() int {
	return [...]int{Int8: 1, Uint8: 1, Int16: 2, Uint16: 2, Int32: 4, Uint32: 4, Int64: 8, Uint64: 8, Float32: 4, Float64: 8, Bool: 1}[t]
}

// value returns the component that the lowest bits hold.
func (t Type) value(bits uint64) float32 {
	switch t {
	case Int8:
		return float32(int8(bits))
	case Uint8, Bool:
		return float32(uint8(bits))
	case Int16:
		return float32(int16(bits))
	case Uint16:
		return float32(uint16(bits))
	case Int32:
		return float32(int32(bits))
	case Uint32:
		return float32(uint32(bits))
	case Int64:
		return float32(int64(bits))
	case Uint64:
		return float32(bits)
	case Float32:
		return math.Float32frombits(uint32(bits))
	default:
		return float32(math.Float64frombits(bits))
	}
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
	n := a.Components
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
				values[c] = a.Type.value(uint64(i))
			}
		default:
			size := a.Type.size()
			for c := range values {
				values[c] = a.Type.value(littleEndian(a.raw[(entry*n+c)*size:][:size]))
			}
		}
	}
}
