// Package splat reads Gaussian splats from .splat, SPZ and SOG files, and holds what the readers of PLY and glTF share with those.
package splat

import (
	"encoding/binary"
	"fmt"
	"math"
	"unsafe"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/cloud"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// TrainedUp is the up axis of most trained scenes, which keep the axes of COLMAP's cameras.
const TrainedUp = geom.NegY

// New returns a mesh of count splats, if the limits leave room for it. It drops the degrees that are not drawn.
func New(src *source.Source, count, degree int) (*scene.Mesh, error) {
	degree = min(degree, scene.MaxHarmonicDegree)
	each := int(unsafe.Sizeof(geom.Vec3f{})+unsafe.Sizeof(scene.Splat{})) + 4 + scene.NewSplats(0, degree).HarmonicsEach()
	if err := assemble.CheckLimits(0, count); err != nil {
		return nil, err
	}
	if err := src.Unpack(int64(count) * int64(each)); err != nil {
		return nil, err
	}
	return scene.NewSplats(count, degree), nil
}

// Decoder fills in a splat's Gaussian, and returns its centre.
type Decoder func(i int, g *scene.Gaussian) geom.Vec3f

// Fill sets all of a mesh's splats, in blocks and on all CPUs. It calls open for each block, with a buffer to reuse.
func Fill(src *source.Source, m *scene.Mesh, open func(from, to int, buffer *[]byte) (Decoder, error)) error {
	const blockSplats = 4096
	return cloud.EachBlock(src, m.Count(), blockSplats, func(from, to int, buffer *[]byte) error {
		decode, err := open(from, to, buffer)
		var g scene.Gaussian
		for i := from; i < to && err == nil; i++ {
			m.Positions[i] = decode(i, &g)
			m.SetGaussian(i, &g)
		}
		return err
	})
}

// FillFrom is [Fill] for data that is in memory.
func FillFrom(src *source.Source, m *scene.Mesh, decode Decoder) error {
	return Fill(src, m, func(int, int, *[]byte) (Decoder, error) { return decode, nil })
}

// Scene returns a scene of one mesh.
func Scene(m *scene.Mesh, up geom.Axis) *scene.Scene {
	s := scene.New(m)
	s.Up = up
	return s
}

// Coefficients returns how many harmonics there are from degree 1 up to a degree.
func Coefficients(degree int) int { return degree * (degree + 2) }

// DegreeOf returns the highest degree that so many harmonics, from degree 1 on, fill.
func DegreeOf(coefficients int) int { return int(math.Sqrt(float64(coefficients+1))) - 1 }

// Color returns the colour that a coefficient of degree 0 stands for.
func Color(dc float64) float32 { return float32(0.5 + scene.HarmonicDC*dc) }

// Opacity returns the opacity that a logit stands for.
func Opacity(logit float64) float32 { return float32(1 / (1 + math.Exp(-logit))) }

// Scale returns the scales that these logarithms stand for.
func Scale(x, y, z float64) geom.Vec3f { return geom.V(math.Exp(x), math.Exp(y), math.Exp(z)).Narrow() }

// SmallestThree returns a unit quaternion from the place of its largest component, and the other three times √2.
func SmallestThree(largest int, a, b, c float32) [4]float32 {
	q := [4]float32{a * math.Sqrt2 / 2, b * math.Sqrt2 / 2, c * math.Sqrt2 / 2}
	missing := float32(math.Sqrt(float64(max(1-q[0]*q[0]-q[1]*q[1]-q[2]*q[2], 0))))
	copy(q[largest+1:], q[largest:])
	q[largest] = missing
	return q
}

// FromWXYZ reorders a quaternion that has its real part first.
func FromWXYZ(q [4]float32) [4]float32 { return [4]float32{q[1], q[2], q[3], q[0]} }

// signedByte maps the bytes from 0 to 255 onto −1 to 1.
func signedByte(b byte) float32 { return float32(b)/127.5 - 1 }

// ReadRaw reads a .splat file, which has no header. Each record holds a centre and
// scales as floats, and then as bytes the colour, the opacity and a quaternion.
func ReadRaw(src *source.Source) (*scene.Scene, error) {
	const size = 32
	if src.Size()%size != 0 {
		return nil, fmt.Errorf("the file is truncated, or is no .splat file: its %d bytes are not whole records of %d", src.Size(), size)
	}
	m, err := New(src, int(src.Size()/size), 0)
	if err != nil {
		return nil, err
	}
	vector := func(data []byte) geom.Vec3f {
		at := func(i int) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:])) }
		return geom.Vec3f{X: at(0), Y: at(1), Z: at(2)}
	}
	return Scene(m, TrainedUp), Fill(src, m, func(from, to int, buffer *[]byte) (Decoder, error) {
		return func(i int, g *scene.Gaussian) geom.Vec3f {
			record := (*buffer)[(i-from)*size:][:size]
			g.Scale, g.Opacity = vector(record[12:]), float32(record[27])/255
			for k := range g.Color {
				g.Color[k] = float32(record[24+k]) / 255
			}
			for k := range g.Rotation {
				g.Rotation[k] = float32(record[28+(k+1)%4]) - 128
			}
			return vector(record)
		}, cloud.ReadInto(buffer, src, int64(from)*size, (to-from)*size)
	})
}
