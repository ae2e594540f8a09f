package camera

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.com/termrast/geom"
)

func near(a, b geom.Vec3, tolerance float64) bool { return a.Sub(b).Len() <= tolerance }

func randomVector(random *rand.Rand) geom.Vec3 {
	return geom.V(random.NormFloat64(), random.NormFloat64(), random.NormFloat64())
}

func randomCamera(random *rand.Rand) Camera {
	return Camera{
		Eye: randomVector(random), Target: randomVector(random), Up: geom.Axis(random.IntN(3)).Vec(),
		FOV: 10 + 100*random.Float64(), Ortho: random.IntN(2) == 0,
	}
}

// turn returns roughly the angle in degrees between two cameras' frames.
func turn(a, b Camera) float64 {
	rightA, upA, _ := a.Basis()
	rightB, upB, _ := b.Basis()
	return max(rightA.Sub(rightB).Len(), upA.Sub(upB).Len()) / degree
}

func TestStandardViews(t *testing.T) {
	x, y, z := geom.X.Vec(), geom.Y.Vec(), geom.Z.Vec()
	minus := func(v geom.Vec3) geom.Vec3 { return v.Scale(-1) }
	for axis, wants := range map[geom.Axis]map[string][2]geom.Vec3{ // the picture's right and top
		geom.Z: {"front": {x, z}, "back": {minus(x), z}, "right": {y, z}, "left": {minus(y), z}, "top": {x, y}, "bottom": {x, minus(y)}},
		geom.Y: {"front": {x, y}, "back": {minus(x), y}, "right": {minus(z), y}, "left": {z, y}, "top": {x, minus(z)}, "bottom": {x, z}},
		geom.X: {"front": {y, x}, "top": {y, z}, "bottom": {y, minus(z)}, "iso": {geom.V(0, 1, 1).Unit(), geom.V(2, -1, 1).Unit()}},
	} {
		for name, want := range wants {
			view, err := ParseView(name)
			right, up, _ := Camera{}.From(view, axis).Basis()
			if err != nil || view.String() != name || !near(right, want[0], 1e-12) || !near(up, want[1], 1e-12) {
				t.Errorf("%s with %s up: right %v, up %v, error %v", name, axis, right, up, err)
			}
		}
	}
	if _, err := ParseView("side"); err == nil {
		t.Error("an unknown view was accepted")
	}
}

func TestAnEyeAboveARoundedTargetIsNotRolled(t *testing.T) {
	c := Camera{Eye: geom.V(20.05, 10.15, 150), Target: geom.V(float64(float32(20.05)), float64(float32(10.15)), 2.5), Up: geom.Z.Vec()}
	for _, c := range []Camera{c, c.Orbit(0, -0.001), c.Orbit(0, 1), c.Zoom(2)} {
		if angle := turn(c, c.From(Top, geom.Z)); angle > 0.01 {
			t.Errorf("%+v is %g degrees from the top view", c, angle)
		}
	}
}

func TestOrbitNeverJumps(t *testing.T) {
	for axis := range geom.Axis(3) {
		for view := range Iso + 1 {
			for _, step := range [][2]float64{{3, 0}, {0, 3}, {0, -3}, {2, 2}, {-2, -2}} {
				c := Camera{Eye: geom.V(1e6, 2, 4), Target: geom.V(1e6, 2, 3)}.From(view, axis).Pan(0.1, 0.2)
				distance := c.Distance()
				for range 100 {
					next := c.Orbit(step[0], step[1])
					if angle := turn(c, next); angle > 3.1 || step[0] != 0 && angle < 1.9 || math.Abs(next.Distance()/distance-1) > 1e-6 {
						t.Fatalf("%s, %s up, by %v: turned by %g at distance %g", view, axis, step, angle, next.Distance())
					}
					c = next
				}
			}
		}
		front := Camera{}.From(Front, axis)
		if turn(front.Orbit(90, 0), front.From(Right, axis)) > 1e-9 || turn(front.Orbit(0, 200), front.From(Top, axis)) > 0.01 {
			t.Errorf("%s up: the orbit goes the wrong way", axis)
		}
	}
}

func TestProjectRayPanAndZoomAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		c, x, y, aspect := randomCamera(random), random.Float64(), random.Float64(), 0.2+3*random.Float64()
		check := func(what string, c Camera, p geom.Vec3, x, y float64) {
			if gotX, gotY, ok := c.Project(p, aspect); !ok || math.Hypot(gotX-x, gotY-y) > 1e-9 {
				t.Fatalf("%s: got %g, %g, %t; want %g, %g", what, gotX, gotY, ok, x, y)
			}
		}
		check("ray", c, c.Ray(x, y, aspect).At(0.1+random.Float64()), x, y)
		right, up, back := c.Basis()
		half := c.Distance() * math.Tan(c.FOV/2*degree)
		corner := c.Target.Add(right.Scale(half * aspect)).Add(up.Scale(half))
		check("corner", c, corner, 1, 0)
		check("zoom", c.Zoom(0.5), corner, 0.75, 0.25)
		check("pan", c.Pan(0.25*aspect, 0.5), c.Target, 0.25, 1)
		if view := c.View(); !near(view.Point(corner), geom.V(half*aspect, half, -c.Distance()), 1e-9) {
			t.Fatalf("the corner is at %v in view space", view.Point(corner))
		}
		if _, _, ok := c.Project(c.Eye.Add(back), aspect); ok != c.Ortho {
			t.Fatalf("behind the eye: %t", ok)
		}
		if ray := c.Ray(0.5, 0.5, aspect); (c.Eye.Add(back.Scale(100)).Sub(ray.Origin).Dot(ray.Direction) > 0) != c.Ortho {
			t.Fatalf("%+v does not cover what %+v shows", ray, c)
		}
	}
}

func TestEndlessZoomKeepsTheDirection(t *testing.T) {
	for _, factor := range []float64{10, 0.1} {
		start := Camera{Target: geom.V(5, 6, 7)}.From(Iso, geom.Z)
		c := start
		for range 1000 {
			c = c.Zoom(factor)
		}
		if !(turn(start, c) < 1) || !c.Eye.Finite() {
			t.Errorf("zooming by %g gave %+v", factor, c)
		}
	}
}

func TestLerpIsSmooth(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var cameras []Camera
	for axis := range geom.Axis(3) {
		for view := range Iso + 1 {
			cameras = append(cameras, Camera{}.From(view, axis), randomCamera(random))
		}
	}
	for _, from := range cameras {
		for _, to := range cameras {
			last := from
			for step := 1; step <= 50; step++ {
				c := from.Lerp(to, float64(step)/50)
				if !(turn(last, c) < 8) || !(math.Abs(c.Distance()/last.Distance()-1) < 0.1) || math.Abs(c.Slope()-last.Slope()) > 0.05 {
					t.Fatalf("from %+v to %+v: step %d turns by %g", from, to, step, turn(last, c))
				}
				last = c
			}
			if last != to {
				t.Fatalf("ended at %+v, not %+v", last, to)
			}
		}
	}
}

func TestTurnWalkAndFocusMoveAsAPersonDoes(t *testing.T) {
	c := Camera{Eye: geom.V(1, 2, 3), Target: geom.V(1, 6, 3), Up: geom.Z.Vec()}
	for name, test := range map[string]struct{ got, want Camera }{
		"a turn to the right": {c.Turn(90, 0), Camera{Eye: c.Eye, Target: geom.V(5, 2, 3)}},
		"a look upwards":      {c.Turn(0, 30), Camera{Eye: c.Eye, Target: geom.V(1, 2+4*math.Sqrt(0.75), 5)}},
		"a walk stays level":  {c.Turn(0, -30).Walk(1, 2, 3).Turn(0, 30), Camera{Eye: geom.V(2, 5, 5), Target: geom.V(2, 9, 5)}},
		"a nearer focus":      {c.Focus(1), Camera{Eye: c.Eye, Target: geom.V(1, 3, 3)}},
	} {
		if test.got.Eye.Sub(test.want.Eye).Len()+test.got.Target.Sub(test.want.Target).Len() > 1e-9 {
			t.Errorf("%s: got %+v", name, test.got)
		}
	}
}
