package draco

import "example.com/termrast/format/internal/numeric"

// Edgebreaker stores connectivity as one symbol for each triangle of a walk over the surface. This file reads the symbols,
// with the splits and seams beside them. builder.go turns them into a corner table, and surface.go cuts that along the seams.

// step is one of Edgebreaker's symbols (Rossignac, 1999), by its number in valence coding.
type step = int32

// Each step adds one triangle to the active edge on top of the stack.
const (
	stepC step = iota // it closes the fan of one of the edge's ends
	stepS             // it joins two active edges
	stepL             // it brings a new vertex, and goes on to one side
	stepR             // or to the other
	stepE             // it stands alone
)

// The ways to store steps.
const standardSteps, predictiveSteps, valenceSteps = 0, 1, 2

// Valence coding keeps one list of steps for each valence in this range.
const minValence, maxValence = 2, 7

// split says that the triangle of step source has an edge that the later step join closes, as around a handle.
type split struct {
	source, join int
	right        bool
}

// connectivity is a mesh's connectivity as it is stored.
type connectivity struct {
	triangles, steps int
	// vertices counts those that steps create, before some of them merge.
	vertices int
	// splits are listed from the last source to the first.
	splits []split
	// Steps come from byValence if valenceCoded, and otherwise from plain.
	valenceCoded bool
	plain        numeric.BitReader
	byValence    [maxValence - minValence + 1][]step
	// interiorStarts tells for each part of the mesh whether a last triangle closes it.
	interiorStarts flagReader
	// seams tells, for each attribute that has connectivity of its own, which edges part its values.
	seams []flagReader
}

// edgebreaker reads the connectivity, and sets the mesh's indices and points.
func (d *decoder) edgebreaker() *surface {
	s := d.connectivity()
	if d.err != nil {
		return nil
	}
	b := newBuilder(s)
	if err := b.build(); err != nil {
		d.failf("the connectivity is damaged: %v", err)
		return nil
	}
	return d.surface(b)
}

func (d *decoder) connectivity() *connectivity {
	s := &connectivity{}
	switch coding := d.uint8(); coding {
	case standardSteps:
	case valenceSteps:
		s.valenceCoded = true
	case predictiveSteps:
		d.failf("the retired predictive Edgebreaker coding is not supported")
	default:
		d.failf("Edgebreaker coding %d is unknown", coding)
	}
	s.vertices, s.triangles = d.varint(), d.triangleCount()
	seamSets := d.uint8()
	s.steps = d.varint()
	// The count of vertices is only an upper bound, and no step makes more than three.
	s.vertices = min(s.vertices+d.varint(), 3*s.steps)
	if s.steps > s.triangles || s.triangles > s.steps+s.steps/3 {
		d.failf("%d Edgebreaker symbols cannot make %d triangles", s.steps, s.triangles)
	}
	d.reserve(seamSets * s.triangles)
	s.splits = d.splits(s.steps)
	if !s.valenceCoded {
		s.plain.Data = d.bytes(d.varint())
		if s.steps > 8*len(s.plain.Data) {
			d.failf("%d bytes cannot hold %d Edgebreaker symbols", len(s.plain.Data), s.steps)
		}
	}
	s.interiorStarts = d.flags()
	for range seamSets {
		s.seams = append(s.seams, d.flags())
	}
	if s.valenceCoded {
		d.valenceLists(s)
	}
	return s
}

func (d *decoder) splits(steps int) []split {
	count := d.varint()
	if !d.holds(2 * count) {
		return nil
	}
	splits := make([]split, count)
	source := steps - 1 // the encoder counts its steps from the other end
	for i := range splits {
		source -= d.varint()
		splits[i] = split{source: source, join: source + d.varint()}
	}
	sides := d.bytes((count + 7) / 8)
	if d.err != nil {
		return nil
	}
	for i := range splits {
		splits[i].right = sides[i/8]>>(i%8)&1 != 0
	}
	return splits
}

func (d *decoder) valenceLists(s *connectivity) {
	left := s.steps
	for i := range s.byValence {
		count := d.varint()
		left -= count
		if left < 0 {
			d.failf("the valence lists hold more than the %d Edgebreaker symbols", s.steps)
		}
		s.byValence[i] = d.symbols(count, 1)
	}
	if left > 1 { // the first step is not stored
		d.failf("the valence lists lack %d of the %d Edgebreaker symbols", left-1, s.steps)
	}
}

// nextStep returns the step that follows, or none. The valence is that of
// the vertex at which the last step ended, and 0 at the start.
func (c *connectivity) nextStep(valence int32) step {
	if !c.valenceCoded {
		bits := int32(c.plain.Peek() & 7)
		more := bits & 1 // C is one clear bit, and the others are a set bit and two more
		c.plain.At += uint(1 + 2*more)
		return (bits>>1 + 1) & -more
	}
	if valence == 0 {
		return stepE
	}
	list := &c.byValence[min(max(valence, minValence), maxValence)-minValence]
	last := len(*list) - 1
	if last < 0 {
		return none
	}
	step := (*list)[last]
	*list = (*list)[:last]
	return step
}
