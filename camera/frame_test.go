package camera

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.com/termrast/geom"
)

// picture returns the box that the points cover, with the picture from −1 to 1.
func picture(t *testing.T, c Camera, points []geom.Vec3, aspect float64) geom.Box {
	t.Helper()
	box := geom.EmptyBox()
	for _, p := range points {
		x, y, ok := c.Project(p, aspect)
		if !ok {
			t.Fatalf("%v is behind %+v", p, c)
		}
		box = box.With(geom.V(2*x-1, 2*y-1, 0))
	}
	return box
}

func extent(box geom.Box) float64 { return max(box.Max.X, box.Max.Y, -box.Min.X, -box.Min.Y) }

func cloud(random *rand.Rand, count int, scale float64) []geom.Vec3 {
	centre := randomVector(random).Scale(100)
	points := make([]geom.Vec3, count)
	for i := range points {
		points[i] = randomVector(random).Add(centre).Scale(scale)
	}
	return points
}

func TestFrameIsTightAndCentred(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for i := range 600 {
		c, aspect := randomCamera(random), math.Exp(random.NormFloat64())
		c.FOV /= 2
		points := cloud(random, 50, []float64{1e-9, 1, 1e9}[i%3])
		framed := c.Frame(points, aspect)
		if box := picture(t, framed, points, aspect); math.Abs(extent(box)-Fill) > 1e-6 || box.Center().Len() > 1e-6 ||
			turn(c, framed) > 1e-6 {
			t.Fatalf("%+v covers %v", framed, box)
		}
		c.Eye, c.Target = points[0].Add(c.Eye.Sub(c.Target)), points[0]
		if fitted := c.Fit(points, aspect); math.Abs(extent(picture(t, fitted, points, aspect))-Fill) > 1e-6 || fitted.Target != points[0] {
			t.Fatalf("%+v does not fit", fitted)
		}
	}
}

func TestFrameTurnHoldsEveryYaw(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for i := range 100 {
		c, aspect, points := randomCamera(random), math.Exp(random.NormFloat64()), cloud(random, 30, 1)
		c.FOV /= 2
		view := View(i % len(views))
		c = c.From(view, geom.Axis(i%3)).FrameTurn(points, aspect)
		swept := geom.EmptyBox()
		for yaw := range 180 {
			swept = swept.Union(picture(t, c.Orbit(2*float64(yaw), 0), points, aspect))
		}
		if math.Abs(extent(swept)-Fill) > 0.002 || swept.Center().Len() > 0.002 {
			t.Fatalf("%s: %+v sweeps %v", view, c, swept)
		}
	}
}

func TestFrameOddModels(t *testing.T) {
	for name, points := range map[string][]geom.Vec3{
		"nothing":    nil,
		"not finite": {{X: math.NaN()}},
		"a point":    {{X: 1e-9}},
		"far point":  {{X: 1e9, Y: 1e9, Z: 1e9}},
		"a rod":      {{}, {Z: 1e9}},
		"flat":       {{}, {X: 1e-9}, {Z: 1e-9}},
	} {
		for i := range 2 * len(views) {
			start := Camera{Ortho: i%2 == 0}.From(View(i/2), geom.Y)
			for _, c := range []Camera{start.Frame(points, 2), start.FrameTurn(points, 2)} {
				if !c.Eye.Finite() || !(c.Distance() > 0) || turn(start, c) > 1e-6 {
					t.Fatalf("%s: %+v", name, c)
				}
				if len(points) > 0 && points[0].Finite() && !(extent(picture(t, c, points, 2)) < Fill+1e-6) {
					t.Fatalf("%s is cropped by %+v", name, c)
				}
			}
		}
	}
}

func BenchmarkFrame(b *testing.B) {
	points := cloud(rand.New(rand.NewPCG(9, 10)), 8192, 1)
	for b.Loop() {
		Camera{}.From(ThreeQuarter, geom.Y).Frame(points, 2)
	}
}
