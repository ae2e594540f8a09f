package scene

import (
	"image/color"
	"testing"

	"example.com/termrast/geom"
)

// family returns a pose of a cube at the origin, its child at x = 10, and another top-level cube at x = −10.
func family(t *testing.T) *Pose {
	s := withChild(nodes(Cube(2), cubeAt(2, -10, 0, 0)), Solid, Cube(2))
	s.Nodes[2].Name, s.Nodes[2].Transform = "child", shift(10, 0, 0)
	return NewPose(mustValidate(t, s))
}

func TestMoveTakesTheSubtreeAndHoldsOverAClip(t *testing.T) {
	p := family(t)
	p.Move(0, shift(0, 5, 0))
	if got := p.Instances[2].World.Column(3); got != geom.V(10, 5, 0) || p.Instances[1].World != geom.Identity() || p.Version != 1 {
		t.Errorf("the child is at %v, in version %d", got, p.Version)
	}
	if hit, ok := p.Pick(down(10, 5), geom.Plane{}); !ok || hit.Instance != 2 {
		t.Errorf("picked %+v", hit)
	}
	p.Release(0)
	if _, ok := p.Pick(down(10, 5), geom.Plane{}); ok || p.World(2) != shift(10, 0, 0) {
		t.Error("the child did not come back")
	}

	arm := NewPose(bentArm(cubeAt(1, 3, 0, 0)))
	arm.Move(2, shift(0, 0, 7))
	arm.Set(0, 1)
	if got := arm.Bounds().Center(); !near(got, geom.V(3, 0, 7), 1e-6) {
		t.Errorf("a moved joint took its skin to %v", got)
	}
}

func TestASkinFollowsWhatHoldsItsJoints(t *testing.T) {
	s := bentArm(cubeAt(1, 3, 0, 0))
	s.Nodes[0].Skin.Joints = []int{2, 2}
	p := NewPose(s)
	p.Move(1, shift(0, 0, 7))
	version := p.Version
	p.Move(0, shift(0, 9, 0))
	if got := p.Bounds().Center(); !near(got, geom.V(3, 0, 7), 1e-6) || p.Version != version {
		t.Errorf("the skin is at %v, and moving its own node made %d changes", got, p.Version-version)
	}
}

func TestHiddenNodesCountForNothing(t *testing.T) {
	p := family(t)
	child, _ := p.Find("child")
	p.SetHidden(Root, true)
	p.SetHidden(child, false)
	want := geom.Box{Min: geom.V(9, -1, -1), Max: geom.V(11, 1, 1)}
	_, picked := p.Pick(down(0, 0), geom.Plane{})
	if r := p.Inspect(); p.Bounds() != want || boxAround(p.Outline(Stored)) != want || *r.Volume != 8 || r.Triangles != 12 || picked {
		t.Errorf("bounds %v, picked %t, %+v", p.Bounds(), picked, r.Measures)
	}
}

func TestCloneChangesApart(t *testing.T) {
	p, red := family(t), color.NRGBA{R: 255, A: 128}
	p.SetColor(0, red)
	p.SetHidden(1, true)
	p.Move(2, shift(0, 3, 0))
	c := p.Clone()
	p.SetColor(Root, color.NRGBA{})
	p.Release(2)
	if in := c.Instances; in[2].Color != red || in[1].Color == red || !in[1].Hidden || !c.Hidden(1) || in[2].World != shift(0, 3, 0) {
		t.Errorf("the clone has %+v", in)
	}
}

func TestEditsAllocateNothing(t *testing.T) {
	p, step := family(t), 0.0
	if n := testing.AllocsPerRun(10, func() {
		step++
		p.Move(0, shift(step, 0, 0))
		p.SetHidden(0, int(step)%2 == 0)
		p.SetColor(0, color.NRGBA{A: uint8(step)})
	}); n != 0 {
		t.Errorf("%g allocations", n)
	}
}
