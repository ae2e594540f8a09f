package scene

import (
	"math"
	"strings"
	"testing"

	"example.com/termrast/geom"
)

func TestSplatsKeepColorsOutOfRangeAndSurviveSelection(t *testing.T) {
	nan := float32(math.NaN())
	m := NewSplats(3, 1)
	m.Positions[0].X = nan
	m.SetGaussian(1, &Gaussian{Scale: geom.Vec3f{X: 1}, Color: [3]float32{1.3, -0.2, 0.5}, Opacity: 1, Harmonics: [45]float32{8: -0.7}})
	m.SetGaussian(2, &Gaussian{Scale: geom.Vec3f{X: nan}, Color: [3]float32{nan}, Opacity: 1, Rotation: [4]float32{nan}})
	if dropped, err := m.DropBroken(), New(m).Validate(); dropped != 1 || err != nil {
		t.Fatalf("dropped %d, and then %v", dropped, err)
	}
	g := m.Gaussian(0)
	for i, gap := range []float32{g.Color[0] - 1.3, g.Color[1] + 0.2, g.Color[2] - 0.5, g.Harmonics[8] + 0.7, g.Rotation[3] - 1} {
		if !(magnitude(gap) < 0.005) {
			t.Errorf("number %d is off by %v", i, gap)
		}
	}
	if broken := m.Gaussian(1); broken != (Gaussian{Rotation: [4]float32{3: 1}}) {
		t.Errorf("the broken splat is %v", broken)
	}
}

func TestInvalidSplats(t *testing.T) {
	for want, spoil := range map[string]func(m *Mesh){
		"degree 4":      func(m *Mesh) { m.HarmonicDegree = 4 },
		"24 harmonics":  func(m *Mesh) { m.HarmonicDegree = 2 },
		"have colours":  func(m *Mesh) { m.Colors = nil },
		"is not finite": func(m *Mesh) { m.Splats[1].Scale.Y = float32(math.Inf(1)) },
		"for 1 vertic":  func(m *Mesh) { m.Positions = m.Positions[:1] },
	} {
		m := NewSplats(2, 1)
		spoil(m)
		if err := New(m).Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error is %v, want %s", err, want)
		}
	}
}
