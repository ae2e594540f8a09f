package scene

import (
	"math"
	"slices"
	"testing"
)

func TestFieldValues(t *testing.T) {
	for name, c := range map[string]struct {
		field       Field
		least, most float64
		gathered    []float32
	}{
		"integers": {Field{Values: Array[int8]{5, -3, 9}}, -3, 9, []float32{12, 8}},
		"times":    {Field{Values: Array[float64]{3e8 + 0.25, 3e8, 3e8 + 0.5}}, 3e8, 3e8 + 0.5, []float32{0.5, 0.25}},
		"gaps":     {Field{Values: Array[float32]{1, nan, 4, float32(math.Inf(1))}}, 1, 4, []float32{3, 0}},
		"vectors":  {Field{Components: 2, Values: Array[float32]{3, -4, nan, 0, 5, 12}}, 5, 13, []float32{8, 0}},
	} {
		least, most := c.field.Range()
		gathered := make([]float32, 2)
		c.field.Gather(gathered, []uint32{2, 0}, least)
		if least != c.least || most != c.most || !slices.Equal(gathered, c.gathered) {
			t.Errorf("%s: from %g to %g, gathered %v", name, least, most, gathered)
		}
	}
}

func TestFieldsFollowTheirVerticesAndFaces(t *testing.T) {
	m := merged(Cube(2))
	var positions, firstCorners Array[float32]
	for _, p := range m.Positions {
		positions = append(positions, p.X, p.Y, p.Z)
	}
	for face := range m.Count() {
		firstCorners = append(firstCorners, m.Positions[m.Indices[3*face]].Y)
	}
	m.Fields = []Field{{Name: "at", Components: 3, Values: positions}, {Name: "y", On: OnFaces, Values: firstCorners}}
	original := *m
	m.Smooth(CreaseDegrees)
	m = m.SelectFaces([]uint32{11, 2, 5, 7})
	m.Positions[m.Indices[3]].X = nan
	m.DropBroken()
	m.Weld()
	mustValidate(t, New(m, &original))
	for corner, v := range m.Indices {
		p := m.Positions[v].Wide()
		if m.Field("at").Component(int(v), 2) != p.Z || corner%3 == 0 && m.Field("y").At(corner/3) != p.Y {
			t.Errorf("corner %d has another's values", corner)
		}
	}
	if m.Count() != 3 {
		t.Errorf("%d faces are left", m.Count())
	}
}
