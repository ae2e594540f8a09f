package scene

import "image"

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

	// BaseColorMap and EmissiveMap are sRGB; the other maps are linear.
	BaseColorMap, EmissiveMap *Map
	// MetallicRoughnessMap holds roughness in green and metalness in blue.
	MetallicRoughnessMap *Map
	// NormalMap is in tangent space, with green towards the picture's top. NormalScale scales its X and Y.
	NormalMap   *Map
	NormalScale float32
	// OcclusionMap holds the share of light that arrives, in red. OcclusionStrength fades it in.
	OcclusionMap      *Map
	OcclusionStrength float32
}

// NewMaterial returns an opaque white plastic.
func NewMaterial() *Material {
	return &Material{BaseColor: [4]float32{1, 1, 1, 1}, Roughness: 0.5, AlphaCutoff: 0.5, NormalScale: 1, OcclusionStrength: 1}
}

// Maps returns the material's maps: base colour, metallic-roughness, normal,
// occlusion and emissive. Those that it lacks are nil.
func (m *Material) Maps() [5]*Map {
	return [...]*Map{m.BaseColorMap, m.MetallicRoughnessMap, m.NormalMap, m.OcclusionMap, m.EmissiveMap}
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
