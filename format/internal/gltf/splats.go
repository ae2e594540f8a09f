package gltf

import (
	"cmp"
	"fmt"

	"example.com/termrast/format/internal/splat"
	"example.com/termrast/geom"
	"example.com/termrast/internal/srgb"
	"example.com/termrast/scene"
)

// splatting is KHR_gaussian_splatting, on a primitive of points.
type splatting struct {
	ColorSpace string `json:"colorSpace"`
	Extensions struct {
		SPZ *struct {
			BufferView ref `json:"bufferView"`
		} `json:"KHR_gaussian_splatting_compression_spz_2"`
	} `json:"extensions"`
}

const splatPrefix = "KHR_gaussian_splatting:"

func harmonicName(degree, k int) string {
	return fmt.Sprintf("%sSH_DEGREE_%d_COEF_%d", splatPrefix, degree, k)
}

// buildSplats returns nil, and the primitive is drawn as points, unless it has all that splats need.
func (j *job) buildSplats() (*scene.Mesh, error) {
	extension := j.Extensions.Splatting
	if extension == nil || or(j.Mode, triangles) != points {
		return nil, nil
	}
	m, err := j.readSplats(extension)
	if err != nil || m == nil {
		return nil, err
	}
	if extension.ColorSpace == "lin_rec709_display" {
		for i := range m.Splats {
			m.SetGaussian(i, new(encoded(m.Gaussian(i))))
		}
	}
	var order []uint32
	if j.Indices != none {
		order, err = j.readIndices(j.Indices)
		if err == nil {
			err = j.spend(len(order), m.HarmonicsEach()+32)
		}
		if err != nil {
			return nil, fmt.Errorf("indices: %w", err)
		}
	}
	return m, j.connect(m, points, order)
}

func (j *job) readSplats(extension *splatting) (*scene.Mesh, error) {
	if packed := extension.Extensions.SPZ; packed != nil {
		data, err := j.view(packed.BufferView)
		if err != nil {
			return nil, err
		}
		return splat.DecodeSPZ(j.src, data)
	}
	if j.Extensions.Draco != nil {
		if _, err := j.decodeDraco(j.primitive); err != nil {
			return nil, err
		}
	}
	arrays, degree, err := j.splatArrays()
	if err != nil {
		j.warnings = append(j.warnings, fmt.Errorf("its splats are drawn as points: %w", err))
		return nil, nil
	}
	m, err := splat.New(j.src, arrays[0].count, degree)
	if err != nil {
		return nil, err
	}
	return m, splat.Fill(j.src, m, func(from, to int, _ *[]byte) (splat.Decoder, error) {
		columns := make([][]float32, len(arrays))
		for k, a := range arrays {
			columns[k] = make([]float32, (to-from)*a.width)
			a.floats(columns[k], from)
		}
		return func(i int, g *scene.Gaussian) geom.Vec3f {
			at := func(k int) []float32 { return columns[k][(i-from)*arrays[k].width:][:arrays[k].width] }
			vector := func(k int) geom.Vec3f { return geom.Vec3f{X: at(k)[0], Y: at(k)[1], Z: at(k)[2]} }
			g.Rotation, g.Scale, g.Opacity = [4]float32(at(1)), vector(2), at(3)[0]
			for k, dc := range at(4) {
				g.Color[k] = splat.Color(float64(dc))
			}
			for k := range splat.Coefficients(degree) {
				copy(g.Harmonics[3*k:], at(5+k))
			}
			return vector(0)
		}, nil
	})
}

// splatArrays returns the positions, rotations, scales and opacities, and then the harmonics of each whole degree from 0.
func (j *job) splatArrays() (arrays []*array, degree int, err error) {
	add := func(name string, width int) error {
		from, ok := j.origin(name)
		if !ok {
			return fmt.Errorf("it has no %s", name)
		}
		a, err := j.array(from, width)
		if err == nil && len(arrays) > 0 && a.count < arrays[0].count {
			err = fmt.Errorf("%s has %d values for %d splats", name, a.count, arrays[0].count)
		}
		arrays = append(arrays, a)
		return err
	}
	addDegree := func(degree int) (err error) {
		for k := 0; k <= 2*degree && err == nil; k++ {
			err = add(harmonicName(degree, k), vec3)
		}
		return err
	}
	err = add("POSITION", vec3)
	if err == nil {
		err = cmp.Or(add(splatPrefix+"ROTATION", vec4), add(splatPrefix+"SCALE", vec3), add(splatPrefix+"OPACITY", scalar), addDegree(0))
	}
	for err == nil && degree < scene.MaxHarmonicDegree && j.Attributes[harmonicName(degree+1, 0)] != none {
		degree++
		err = addDegree(degree)
	}
	return arrays, degree, err
}

// encoded turns a splat's colour from linear light into sRGB, and scales its harmonics by the curve's slope there.
func encoded(g scene.Gaussian) scene.Gaussian {
	const step = 0.05
	encode := func(light float32) float32 { return float32(srgb.Encode(light)) / 255 }
	for channel, light := range g.Color {
		low := min(max(light-step, 0), 1-2*step)
		slope := (encode(low+2*step) - encode(low)) / (2 * step)
		g.Color[channel] = encode(light)
		for k := channel; k < len(g.Harmonics); k += len(g.Color) {
			g.Harmonics[k] *= slope
		}
	}
	return g
}
