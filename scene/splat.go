package scene

import (
	"errors"
	"fmt"
	"image/color"
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
)

// MaxHarmonicDegree is the highest degree of the spherical harmonics that colour a splat.
const MaxHarmonicDegree = 3

// HarmonicDC is the spherical harmonic of degree 0, which is the same in all directions.
const HarmonicDC = 0.28209479177387814

// maxSplatScale keeps the products that drawing takes of a splat's scales within float32.
const maxSplatScale = 1e9

// Gaussian is a splat as trainers describe it (Kerbl and others, "3D Gaussian Splatting", 2023), but for its centre.
type Gaussian struct {
	// Scale holds the standard deviations along its own axes.
	Scale geom.Vec3f
	// Rotation turns those axes into the mesh's. It is a quaternion of any length, in the order x, y, z, w.
	Rotation [4]float32
	// Color is the mean of its sRGB colour over all directions, and may lie outside 0 to 1.
	Color   [3]float32
	Opacity float32
	// Harmonics holds red, green and blue for each spherical harmonic from degree 1 on, in the order and
	// with the signs of glTF's KHR_gaussian_splatting. They take the direction from the eye to the splat.
	Harmonics [3 * (MaxHarmonicDegree*MaxHarmonicDegree + 2*MaxHarmonicDegree)]float32
}

// Splat is the shape of a [Gaussian], as a mesh keeps it.
type Splat struct {
	Scale    geom.Vec3f
	Rotation [4]int16
	// HarmonicUnit is what 1 stands for in its part of Mesh.Harmonics.
	HarmonicUnit float32
}

// NewSplats returns a mesh of Gaussian splats, whose colours vary by harmonics up to a degree from 0 to
// [MaxHarmonicDegree]. Set their centres in Positions, and the rest with [Mesh.SetGaussian].
func NewSplats(count, degree int) *Mesh {
	m := &Mesh{
		Kind: Points, Positions: make([]geom.Vec3f, count), Colors: make([]color.NRGBA, count),
		Splats: make([]Splat, count), HarmonicDegree: degree,
	}
	m.Harmonics = make([]int8, count*m.HarmonicsEach())
	return m
}

// HarmonicsEach returns how many of Harmonics each splat has.
func (m *Mesh) HarmonicsEach() int {
	if m.HarmonicDegree <= 0 {
		return 0
	}
	return 3 * (m.HarmonicDegree + 1) * (m.HarmonicDegree + 1)
}

// SetGaussian stores a splat. One whose scale is not finite is made invisible, and any other
// number that is not finite counts as 0. Calls for different splats may run at once.
func (m *Mesh) SetGaussian(i int, g *Gaussian) {
	s, opacity := &m.Splats[i], g.Opacity
	*s = Splat{Rotation: [4]int16{3: math.MaxInt16}}
	if size := func(x float32) float32 { return min(magnitude(x), maxSplatScale) }; g.Scale.Finite() {
		s.Scale = geom.Vec3f{X: size(g.Scale.X), Y: size(g.Scale.Y), Z: size(g.Scale.Z)}
	} else {
		opacity = 0
	}
	if largest := largestOf(g.Rotation[:]); largest > 0 {
		quantize(s.Rotation[:], g.Rotation[:], math.MaxInt16/largest)
	}
	levels := [3]uint8{level(g.Color[0]), level(g.Color[1]), level(g.Color[2])}
	m.Colors[i] = color.NRGBA{levels[0], levels[1], levels[2], level(opacity)}

	each := m.HarmonicsEach()
	if each == 0 {
		return
	}
	var excess [3]float32
	for k := range excess {
		excess[k] = (g.Color[k] - float32(levels[k])/255) / HarmonicDC
	}
	out, rest := m.Harmonics[i*each:][:each], g.Harmonics[:each-len(excess)]
	s.HarmonicUnit = max(largestOf(excess[:]), largestOf(rest), 1e-3) / math.MaxInt8
	quantize(out, excess[:], 1/s.HarmonicUnit)
	quantize(out[len(excess):], rest, 1/s.HarmonicUnit)
}

// Gaussian returns a splat as it is stored.
func (m *Mesh) Gaussian(i int) Gaussian {
	s, c := &m.Splats[i], m.Colors[i]
	g := Gaussian{Scale: s.Scale, Opacity: float32(c.A) / 255}
	g.Color = [3]float32{float32(c.R) / 255, float32(c.G) / 255, float32(c.B) / 255}
	q := geom.QuatOf(s.Rotation[:]).Unit()
	g.Rotation = [4]float32{float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)}
	for k, stored := range m.Harmonics[i*m.HarmonicsEach():][:m.HarmonicsEach()] {
		if value := float32(stored) * s.HarmonicUnit; k < len(g.Color) {
			g.Color[k] += HarmonicDC * value
		} else {
			g.Harmonics[k-len(g.Color)] = value
		}
	}
	return g
}

const signBit, infinityBits = 1 << 31, 0x7f800000

func magnitude(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ signBit) }

// largestOf returns the greatest magnitude of the finite values. It compares their bits, which needs no branches.
func largestOf(values []float32) float32 {
	var largest uint32
	for _, x := range values {
		bits := math.Float32bits(x) &^ signBit
		if bits >= infinityBits {
			bits = 0
		}
		largest = max(largest, bits)
	}
	return math.Float32frombits(largest)
}

// quantize rounds each value times scale, and gives 0 where that is not finite.
func quantize[T int8 | int16](out []T, values []float32, scale float32) {
	const rounder = 3 << 22 // added to a float32, it leaves a whole number in the low bits
	out = out[:len(values)]
	for i, x := range values {
		bits := math.Float32bits(x*scale + rounder)
		if bits >= infinityBits {
			bits = 0
		}
		out[i] = T(bits)
	}
}

// level returns the nearest of 0 to 255 for a share from 0 to 1, and 0 for NaN.
func level(share float32) uint8 {
	if share > 0 {
		return uint8(min(share, 1)*255 + 0.5)
	}
	return 0
}

func checkSplats(m *Mesh) error {
	switch {
	case m.HarmonicDegree < 0 || m.HarmonicDegree > MaxHarmonicDegree:
		return fmt.Errorf("harmonics of degree %d, which is not from 0 to %d", m.HarmonicDegree, MaxHarmonicDegree)
	case len(m.Harmonics) != len(m.Splats)*m.HarmonicsEach():
		return fmt.Errorf("%d harmonics for %d splats of degree %d", len(m.Harmonics), len(m.Splats), m.HarmonicDegree)
	case len(m.Splats) > 0 && (m.Kind != Points || len(m.Colors) == 0):
		return errors.New("splats must be points that have colours")
	case !parallel.All(m.Splats, finiteSplats):
		return errors.New("a splat's scale or harmonic unit is not finite")
	}
	return nil
}

func finiteSplats(splats []Splat) bool {
	for i := range splats {
		if !splats[i].Scale.Finite() || !allFinite(splats[i].HarmonicUnit) {
			return false
		}
	}
	return true
}
