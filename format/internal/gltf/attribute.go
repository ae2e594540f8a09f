package gltf

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/srgb"
	"example.com/termrast/scene"
)

func (r *reader) readVectors(from origin) ([]geom.Vec3f, error) {
	return r.vectors.get(from, func() ([]geom.Vec3f, error) {
		a, err := r.sparseArray(from, vec3)
		if err != nil {
			return nil, err
		}
		var vectors []geom.Vec3f
		if a.stride == 0 && a.values == nil { // most of a morph target is zeros, which take no memory while they are not written
			vectors, err = allocate[geom.Vec3f](r, a.count)
		} else {
			vectors, err = convert(r, a, fillVectors)
		}
		if err != nil || a.replacements == nil {
			return vectors, err
		}
		replacements, err := convert(r, a.replacements, fillVectors)
		for i, v := range replacements {
			vectors[a.places[i]] = v
		}
		return vectors, err
	})
}

func fillVectors(vectors []geom.Vec3f, c []float32) { copy(grow.As[float32](vectors), c) }

// readOffsets returns a morph target's vectors. One that is not finite moves nothing.
func (r *reader) readOffsets(at ref) ([]geom.Vec3f, error) {
	return r.offsets.get(at, func() ([]geom.Vec3f, error) {
		offsets, err := r.readVectors(origin{accessor: at})
		if !slices.ContainsFunc(offsets, func(v geom.Vec3f) bool { return !v.Finite() }) {
			return offsets, err
		}
		offsets = slices.Clone(offsets)
		for i, v := range offsets {
			if !v.Finite() {
				offsets[i] = geom.Vec3f{}
			}
		}
		return offsets, nil
	})
}

func (r *reader) readTangents(from origin) ([]scene.Tangent, error) {
	return r.tangents.get(from, func() ([]scene.Tangent, error) {
		a, err := r.array(from, vec4)
		if err != nil {
			return nil, err
		}
		return convert(r, a, func(tangents []scene.Tangent, components []float32) {
			for i := range tangents {
				c := components[vec4*i:]
				tangents[i] = scene.Tangent{Direction: geom.Vec3f{X: c[0], Y: c[1], Z: c[2]},
					Sign: float32(math.Copysign(1, float64(c[3])))}
			}
		})
	})
}

func (r *reader) readUVs(from origin) ([]scene.UV, error) {
	return r.uvs.get(from, func() ([]scene.UV, error) {
		a, err := r.array(from, vec2, vec3)
		if err != nil {
			return nil, err
		}
		return convert(r, a, func(uvs []scene.UV, c []float32) {
			for i := range uvs {
				uvs[i] = scene.UV{U: c[a.width*i], V: c[a.width*i+1]}
			}
		})
	})
}

// readColors turns the file's linear light into sRGB.
func (r *reader) readColors(from origin) ([]color.NRGBA, error) {
	return r.colors.get(from, func() ([]color.NRGBA, error) {
		a, err := r.array(from, vec3, vec4)
		if err != nil {
			return nil, err
		}
		a.normalized = true // as glTF demands, and some exporters forget to say
		return convert(r, a, func(colors []color.NRGBA, components []float32) {
			for i := range colors {
				c := components[a.width*i:]
				colors[i] = color.NRGBA{R: srgb.Encode(c[0]), G: srgb.Encode(c[1]), B: srgb.Encode(c[2]), A: 255}
				if a.width == vec4 {
					colors[i].A = source.Byte(float64(c[3]))
				}
			}
		})
	})
}

func (r *reader) readInfluences(joints, weights origin) ([]scene.Influence, error) {
	return r.influences.get([2]origin{joints, weights}, func() ([]scene.Influence, error) {
		j, jointsErr := r.array(joints, vec4)
		w, weightsErr := r.array(weights, vec4)
		if err := cmp.Or(jointsErr, weightsErr); err != nil {
			return nil, err
		}
		j.normalized, w.normalized = false, true
		influences, err := allocate[scene.Influence](r, min(j.count, w.count))
		size := vec4 * min(len(influences), batchElements)
		numbers, shares := make([]float32, size), make([]float32, size)
		for first := 0; first < len(influences); first += batchElements {
			batch := influences[first:min(first+batchElements, len(influences))]
			j.floats(numbers[:vec4*len(batch)], first)
			w.floats(shares[:vec4*len(batch)], first)
			for i, share := range shares[:vec4*len(batch)] {
				if share > 0 && share <= math.MaxFloat32 { // an unused slot may hold any joint
					batch[i/vec4].Joints[i%vec4], batch[i/vec4].Weights[i%vec4] = uint16(numbers[i]), share
				}
			}
		}
		return influences, err
	})
}
