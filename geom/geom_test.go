package geom

import (
	"math"
	"math/rand/v2"
	"testing"
)

func near(a, b Vec3) bool { return a.Sub(b).Len() < 1e-9 }

func TestMatrixLaws(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vector := func() Vec3 { return V(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()) }
	for range 100 {
		move, turn, scale := vector(), AxisAngle(vector(), 7*random.Float64()), vector()
		m, n, p, q := Compose(move, turn, scale), FromColumns(vector(), vector(), vector(), vector()), vector(), vector()
		product, inverse, normals := m.Mul(n), n.Inverse(), n.Normals()
		faceNormal := n.Direction(p).Cross(n.Direction(q)).Scale(math.Copysign(1, n.Det()))
		for law, holds := range map[string]bool{
			"Compose":     near(m.Point(p), turn.Rotate(V(p.X*scale.X, p.Y*scale.Y, p.Z*scale.Z)).Add(move)),
			"Det":         math.Abs(m.Det()-scale.X*scale.Y*scale.Z) < 1e-9,
			"Mul":         near(product.Point(p), m.Point(n.Point(p))),
			"Inverse":     near(inverse.Point(n.Point(p)), p),
			"Direction":   near(n.Direction(p.Sub(q)), n.Point(p).Sub(n.Point(q))),
			"Normals":     near(normals.Direction(p.Cross(q)), faceNormal),
			"Normal":      near(n.Normal(p.Cross(q)), faceNormal),
			"Transformed": EmptyBox().With(p).With(q).Transformed(n).Contains(n.Point(p.Lerp(q, 0.3))),
		} {
			if !holds {
				t.Fatalf("%s fails for %v and %v", law, m, n)
			}
		}
	}
}

func TestSlerpTurnsSteadilyTheShorterWay(t *testing.T) {
	for _, c := range []struct{ end, quarterWay float64 }{{2, 0.5}, {2*math.Pi - 2, -0.5}, {1e-8, 0.25e-8}, {0, 0}} {
		got := Quat{}.Slerp(AxisAngle(Z.Vec(), c.end), 0.25).Rotate(X.Vec())
		if !near(got, V(math.Cos(c.quarterWay), math.Sin(c.quarterWay), 0)) {
			t.Errorf("towards %g: %v", c.end, got)
		}
	}
}

func TestVectorExtremes(t *testing.T) {
	for _, x := range []float32{1e-40, 1, 3e38} {
		if got := (Vec3f{X: x}).Unit(); got != (Vec3f{X: 1}) {
			t.Errorf("the direction of %g is %v", x, got)
		}
	}
	if (Vec3{}).Unit() != (Vec3{}) || V(0, math.Inf(-1), 0).Finite() || V(0, 0, math.NaN()).Finite() || !V(1e308, 1e308, 0).Finite() {
		t.Error("zero or non-finite vectors are mishandled")
	}
}

func TestAxesAreRightHanded(t *testing.T) {
	for axis, name := range map[Axis]string{X: "x", Y: "y", Z: "z"} {
		if axis.Next().Vec().Cross(axis.Next().Next().Vec()) != axis.Vec() || axis.String() != name {
			t.Errorf("axis %s", name)
		}
	}
}

func TestEmptyBox(t *testing.T) {
	point := EmptyBox().With(V(1, 2, 3))
	if !EmptyBox().Transformed(Identity()).Empty() || point.Empty() || point.Union(EmptyBox()) != point || point.Contains(V(1, 2, 4)) {
		t.Errorf("a box of one point is %v", point)
	}
}

func TestBoxAboutPointsAndItsAxes(t *testing.T) {
	box := BoxAbout([]Vec3{V(1, 2, 3), V(-4, 2, 5), V(0, 3, 4)}).Grown(V(1, 0, -0.5))
	if want := (Box{V(-5, 2, 3.5), V(2, 3, 4.5)}); box != want || !BoxAbout(nil).Empty() {
		t.Errorf("the box is %v, want %v", box, want)
	}
	for v, want := range map[Vec3]Axis{box.Min: Z, box.Min.Abs(): X, V(1, 1, 1): Y, V(1, 0, 1): Z} {
		if got := GreatestAxis(v); got != want {
			t.Errorf("the greatest axis of %v is %v, want %v", v, got, want)
		}
	}
}
