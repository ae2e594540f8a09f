package scene

import (
	"cmp"
	"image"
)

// AlphaMode says what a material's alpha does.
type AlphaMode uint8

// The alpha modes of glTF.
const (
	Opaque AlphaMode = iota // alpha is ignored
	Mask                    // the surface is absent where alpha is below Material.AlphaCutoff
	Blend                   // the surface covers what is behind it by alpha
)

// Material is glTF's metallic-roughness model. Colours are in linear light,
// and each factor multiplies its map. Start from [NewMaterial].
type Material struct {
	Name string
	// BaseColor is red, green, blue and alpha.
	BaseColor           [4]float32
	Metallic, Roughness float32
	Emissive            [3]float32
	AlphaMode           AlphaMode
	AlphaCutoff         float32
	// Unlit shows the base colour with no lighting.
	Unlit bool
	// SingleSided shows a triangle only from its front.
	SingleSided bool
	// ColoredInside gives the cap of a section the base colour, in place of one that tells parts apart.
	ColoredInside bool

	// BaseColorMap and EmissiveMap are sRGB; the other maps are linear.
	BaseColorMap, EmissiveMap *Map
	// MetallicRoughnessMap holds roughness in green and metalness in blue.
	MetallicRoughnessMap *Map
	// NormalMap is in tangent space, with green towards the picture's top. NormalScale scales its X and Y.
	NormalMap   *Map
	NormalScale float32
	// OcclusionMap holds the share of light that arrives, in red. OcclusionStrength fades it in.
	// It dims all but the key light.
	OcclusionMap      *Map
	OcclusionStrength float32
	// OpacityMap replaces the alpha of BaseColorMap with its own, or with its green if all of it is opaque.
	OpacityMap *Map
	// RoughnessMap replaces the green of MetallicRoughnessMap with its own, and MetallicMap the blue.
	// A map whose channel is replaced may be nil, and is then white.
	RoughnessMap, MetallicMap *Map

	// Each of these is nil unless the material has the glTF extension of that name.
	Specular     *Specular
	Sheen        *Sheen
	Clearcoat    *Clearcoat
	Transmission *Transmission
}

// Specular sets how much a non-metal mirrors.
type Specular struct {
	// Reflectance is the share of each colour that it mirrors head on, which is usually 0.04. ReflectanceMap is sRGB.
	Reflectance    [3]float32
	ReflectanceMap *Map
	// Strength scales all of the reflection. StrengthMap holds it in alpha.
	Strength    float32
	StrengthMap *Map
}

// Sheen is the light that the fibres of a cloth scatter, most where it is seen at a slant.
type Sheen struct {
	// ColorMap is sRGB.
	Color    [3]float32
	ColorMap *Map
	// RoughnessMap holds it in alpha.
	Roughness    float32
	RoughnessMap *Map
}

// Clearcoat is a varnish over the material.
type Clearcoat struct {
	// StrengthMap holds it in red, and RoughnessMap in green.
	Strength, Roughness       float32
	StrengthMap, RoughnessMap *Map
	// Without a NormalMap of its own, the coat is as smooth as the mesh.
	NormalMap   *Map
	NormalScale float32
}

// Transmission lets light through a non-metal, as through thin glass in the base colour. Rays do not bend.
type Transmission struct {
	// StrengthMap holds it in red.
	Strength    float32
	StrengthMap *Map
	// Tint is the share of each colour that the inside does not absorb.
	Tint [3]float32
}

// NewMaterial returns an opaque white plastic.
func NewMaterial() *Material {
	return &Material{BaseColor: [4]float32{1, 1, 1, 1}, Roughness: 0.5, AlphaCutoff: 0.5, NormalScale: 1, OcclusionStrength: 1}
}

// Maps returns the material's maps. The first five are base colour, metallic-roughness,
// normal, occlusion and emissive. Those that it lacks are nil.
func (m *Material) Maps() (maps []*Map) {
	for _, slot := range m.MapSlots() {
		maps = append(maps, *slot)
	}
	return maps
}

// MapSlots returns where each of [Material.Maps] is kept, to change it.
func (m *Material) MapSlots() []**Map {
	slots := []**Map{
		&m.BaseColorMap, &m.MetallicRoughnessMap, &m.NormalMap, &m.OcclusionMap, &m.EmissiveMap,
		&m.OpacityMap, &m.RoughnessMap, &m.MetallicMap,
	}
	if s := m.Specular; s != nil {
		slots = append(slots, &s.ReflectanceMap, &s.StrengthMap)
	}
	if s := m.Sheen; s != nil {
		slots = append(slots, &s.ColorMap, &s.RoughnessMap)
	}
	if c := m.Clearcoat; c != nil {
		slots = append(slots, &c.StrengthMap, &c.RoughnessMap, &c.NormalMap)
	}
	if t := m.Transmission; t != nil {
		slots = append(slots, &t.StrengthMap)
	}
	return slots
}

// Clone returns a copy that shares only the maps.
func (m *Material) Clone() *Material {
	c := *m
	c.Specular, c.Sheen, c.Clearcoat, c.Transmission = cloned(m.Specular), cloned(m.Sheen), cloned(m.Clearcoat), cloned(m.Transmission)
	return &c
}

func cloned[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

// Texture is a picture that maps may share.
type Texture struct {
	Name  string
	Image *image.NRGBA
}

// Wrap says what a map shows outside the range 0 to 1.
type Wrap uint8

// The ways to wrap.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// Map lays a texture on a mesh.
type Map struct {
	Texture *Texture
	// UVSet is an index into Mesh.UVs.
	UVSet        int
	WrapU, WrapV Wrap
	// Nearest shows magnified texels as squares.
	Nearest bool
	// Transform, if set, holds two rows that multiply the column (u, v, 1).
	Transform *[2][3]float32
}

// SameLayout reports whether two maps put the same place in their pictures at each point of a mesh.
func (m *Map) SameLayout(other *Map) bool {
	identity := &[2][3]float32{{1, 0, 0}, {0, 1, 0}}
	return m.UVSet == other.UVSet && m.WrapU == other.WrapU && m.WrapV == other.WrapV &&
		*cmp.Or(m.Transform, identity) == *cmp.Or(other.Transform, identity)
}
