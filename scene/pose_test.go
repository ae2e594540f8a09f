package scene

import (
	"math"
	"slices"
	"testing"

	"example.com/termrast/geom"
)

func dot(at geom.Vec3f) *Mesh {
	return &Mesh{Kind: Points, Positions: []geom.Vec3f{at}, Normals: []geom.Vec3f{{X: 1}}}
}

// The expected values follow appendix C of the glTF 2.0 specification.
func TestInterpolation(t *testing.T) {
	const half = math.Sqrt2 / 2
	moves := []float32{0, 2, 0, 0, 6, 0}
	turned := func(degrees float64) geom.Vec3 {
		return geom.V(math.Cos(degrees*math.Pi/180), math.Sin(degrees*math.Pi/180), 0)
	}
	for name, c := range map[string]struct {
		channel Channel
		want    map[float64]geom.Vec3 // where the point (1, 0, 0) is at each time; the keys are at 1 and 3
	}{
		"linear": {Channel{Values: moves}, map[float64]geom.Vec3{-5: {X: 1, Y: 2}, 1: {X: 1, Y: 2}, 1.5: {X: 1, Y: 3},
			3: {X: 1, Y: 6}, 9: {X: 1, Y: 6}}},
		"step": {Channel{Interpolation: Step, Values: moves},
			map[float64]geom.Vec3{0: {X: 1, Y: 2}, 2.99: {X: 1, Y: 2}, 3: {X: 1, Y: 6}}},
		"scale": {Channel{Property: Scale, Values: []float32{1, 1, 1, 5, 1, 1}}, map[float64]geom.Vec3{2: {X: 3}}},
		"slerp": {Channel{Property: Rotation, Values: []float32{0, 0, 0, 1, 0, 0, half, half}},
			map[float64]geom.Vec3{1.5: turned(22.5), 3: turned(90)}},
		"the shorter way": {
			Channel{Property: Rotation, Values: []float32{0, 0, 0, 1, 0, 0, -half, -half}}, map[float64]geom.Vec3{1.5: turned(22.5)},
		},
		// At t = 1/4 the four weights are 27/32, 9/64, 5/32 and −3/64, and tangents count twice, for the two seconds.
		"cubic": {
			Channel{Interpolation: Cubic, Values: []float32{0, 99, 0, 0, 2, 0, 0, 4, 0, 0, -8, 0, 0, 6, 0, 0, 99, 0}},
			map[float64]geom.Vec3{0: {X: 1, Y: 2}, 1.5: {X: 1, Y: 2*27./32 + 2*4*9./64 + 6*5./32 + 2*8*3./64}, 4: {X: 1, Y: 6}},
		},
		"cubic rotation is normalized": {
			Channel{Property: Rotation, Interpolation: Cubic, Values: []float32{7: 1, 18: 1, 23: 0}}, map[float64]geom.Vec3{2: turned(90)},
		},
		"weights": {Channel{Property: Weights, Values: []float32{0, 1, 1, 0}}, map[float64]geom.Vec3{1.5: {X: 1, Y: 1, Z: 6}}},
	} {
		m := dot(geom.Vec3f{X: 1})
		m.Targets = []MorphTarget{{Positions: []geom.Vec3f{{Y: 4}}}, {Positions: []geom.Vec3f{{Z: 8}}}}
		c.channel.Times = []float32{1, 3}
		s := &Scene{Nodes: []Node{restNode(Root)}, Animations: []Animation{{Channels: []Channel{c.channel}}}}
		s.Nodes[0].Meshes, s.Nodes[0].Weights = []*Mesh{m}, []float32{0, 0}
		p := NewPose(mustValidate(t, s))
		for seconds, want := range c.want {
			if p.Set(0, seconds); !near(worldPoints(p)[0], want, 1e-6) {
				t.Errorf("%s at %g s: got %v, want %v", name, seconds, worldPoints(p)[0], want)
			}
		}
		if p.Set(Stored, 2); worldPoints(p)[0] != geom.X.Vec() {
			t.Errorf("%s: the stored pose did not return", name)
		}
		if p.Instances[0].Deformed != (c.channel.Property == Weights) || s.Animations[0].Duration() != 3 {
			t.Errorf("%s: deformed %t, duration %g", name, p.Instances[0].Deformed, s.Animations[0].Duration())
		}
	}
}

func TestNodesAndCopiesCompose(t *testing.T) {
	s := &Scene{Nodes: []Node{
		{Parent: Root, Transform: scaling(2, 2, 2)},
		{
			Transform: geom.Translation(geom.V(0, 1, 0)),
			Meshes:    []*Mesh{dot(geom.Vec3f{X: 1}), dot(geom.Vec3f{Z: 1})},
			Copies:    []geom.Matrix{geom.Identity(), scaling(3, 3, 3)},
		},
	}}
	want := []geom.Vec3{{X: 2, Y: 2}, {Y: 2, Z: 2}, {X: 6, Y: 2}, {Y: 2, Z: 6}}
	if got := worldPoints(NewPose(mustValidate(t, s))); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSkinFollowsMorphAndIgnoresItsNode(t *testing.T) {
	m := dot(geom.Vec3f{})
	m.Targets = []MorphTarget{{Positions: []geom.Vec3f{{X: 4}}, Normals: []geom.Vec3f{{X: -2, Y: 2}}}}
	s := bentArm(m)
	m.Influences[0][0] = Influence{Joints: [4]uint16{0, 1, 999}, Weights: [4]float32{3, 3, 0}} // halves, once normalized
	s.Nodes[0].Weights, s.Nodes[0].Transform = []float32{0.5}, geom.Translation(geom.V(0, 0, 100))
	s.Nodes[0].Skin.InverseBind[1] = geom.Translation(geom.V(2, 0, 0))
	p := NewPose(mustValidate(t, s))
	if got := worldPoints(p)[0]; !near(got, geom.V(3, 0, 0), 1e-6) {
		t.Errorf("stored: %v", got)
	}
	p.Set(0, 1)
	in := &p.Instances[0]
	if got, normal := worldPoints(p)[0], in.World.Normal(in.Normals[0].Wide()).Unit(); !near(got, geom.V(1, 2, 0), 1e-6) ||
		!near(normal, geom.V(-1, 1, 0).Unit(), 1e-6) {
		t.Errorf("bent: %v with normal %v", got, normal)
	}
}

func TestLargeSkinIsPreciseFarFromTheOrigin(t *testing.T) {
	far := geom.V(1e9, -1e9, 1e9)
	s := bentArm(Sphere(1, 200))
	s.Nodes[1].Transform = geom.Translation(far)
	p := NewPose(mustValidate(t, s))
	p.Set(0, 1)
	for i, got := range worldPoints(p) {
		m := s.Nodes[0].Meshes[0]
		rest := m.Positions[m.Indices[i]].Wide()
		if want := rest.Lerp(geom.V(-rest.Y, rest.X, rest.Z), (rest.X+1)/2).Add(far); !near(got, want, 1e-6) {
			t.Fatalf("%v went to %v, want %v", rest, got, want)
		}
	}
}

func TestVersionChangesOnlyWithMovement(t *testing.T) {
	p := NewPose(bentArm(Cube(1)))
	for _, step := range []struct {
		animation int
		seconds   float64
		moves     bool
	}{{Stored, 1, false}, {0, 0, false}, {0, 0.5, true}, {0, 0.5, false}, {0, 1, true}, {0, 2, false}, {7, 2, true}} {
		before := p.Version
		if p.Set(step.animation, step.seconds); (p.Version != before) != step.moves {
			t.Errorf("%+v: version went from %d to %d", step, before, p.Version)
		}
	}
}

func TestSetAllocatesNothing(t *testing.T) {
	p := NewPose(bentArm(Sphere(1, 200)))
	seconds := 0.0
	if n := testing.AllocsPerRun(20, func() { seconds += 0.01; p.Set(0, seconds) }); n != 0 {
		t.Errorf("%g allocations", n)
	}
}
