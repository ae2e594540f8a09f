package rasterizer

import (
	"image/color"

	"example.com/termrast/geom"
)

// Mode is what is drawn of a triangle.
type Mode uint8

// The modes.
const (
	Fill Mode = iota
	// Wire draws the edges of the polygons, or a sparser network where they are too close: see [Renderer.Sparse].
	Wire
	Points
)

// Shading is how a surface gets its colour.
type Shading uint8

// The shadings.
const (
	Smooth  Shading = iota // lit, with the mesh's normals
	Flat                   // lit, with each triangle's own normal
	Unlit                  // the base colour
	Normals                // the world normal × 0.5 + 0.5, with no gamma and no flip on back faces
)

// Cull says which triangles are left out for facing away from the eye.
type Cull uint8

// The ways to cull.
const (
	CullAuto Cull = iota // those whose material is SingleSided
	CullBack             // all
	CullNone             // none
)

// MaxSamples is the largest Options.Samples.
const MaxSamples = 8

// MaxPointSize is the largest Options.PointSize.
const MaxPointSize = 8

// Line is a segment in the world, drawn over the model: a grid, a marker, a faulty edge.
type Line struct {
	From, To geom.Vec3
	Color    color.NRGBA
	// Width is in pixels. Zero means 1.
	Width float32
	// Hidden is the share of Color's alpha that shows where the model is in front, from 0 to 1.
	Hidden float32
}

// Options choose how a frame looks. The zero value is a lit
// fill, sampled at pixel centres, on a transparent background.
type Options struct {
	Mode    Mode
	Shading Shading
	Cull    Cull
	// Lights, if set, replaces [StudioLights].
	Lights *Lights
	// Shadows is the share of the key light that a shadow takes away, from 0 for no shadows to 1. What is lit stays as it is.
	// Lit triangles of a fill take them. Triangles cast them where they would leave a trace in a Target: glass does not.
	Shadows float64
	// Ground adds a shadow under the model, unless Over is set.
	Ground Ground
	// Exposure brightens triangles by this many stops, each of which doubles their light.
	Exposure float64
	// PlainColor, unless zero, is the colour of triangles that have no material and no vertex colours. Its alpha is ignored.
	PlainColor color.NRGBA
	// Shader, if set, colours points, meshes of lines, and the triangles of any fill but one of Normals.
	Shader Shader
	// Target, if set, receives the depth of each pixel, and what it shows.
	Target *Target
	// Over draws over what the picture holds, in place of Background. If Target holds
	// the depths of that picture, from the same camera, what is nearer there stays in front.
	Over bool
	// Samples takes Samples×Samples samples in each pixel. It is kept from 1 to MaxSamples.
	Samples int
	// Background fills what the model does not cover.
	Background color.RGBA
	// LightBackdrop says that the picture will be seen against a light colour, so wires are dark.
	LightBackdrop bool
	// Ink, unless zero, is the colour of wires and of lines that have none, in place of one that suits the backdrop.
	Ink color.NRGBA
	// PointSize multiplies the width of points, which follows their spacing. Zero means 1. It is kept up to MaxPointSize.
	PointSize float64
	// NoTextures draws materials without their maps.
	NoTextures bool
	// Edges draws creases and silhouettes over the fill.
	Edges bool
	// Occlusion darkens the hollows and corners of a lit fill. Points get eye-dome lighting instead, with or without it.
	Occlusion bool
	// DepthSteps outlines a step between parallel faces of a lit fill, which lighting alone does not show.
	DepthSteps bool
	// Section, unless its Normal is zero, cuts away what lies on the side that
	// the Normal points to, and caps the cut in a fill, in a colour for each part.
	Section geom.Plane
	// CapColor, unless zero, is the colour of the caps that neither the Pose nor a material colours.
	CapColor color.NRGBA
	// OpenVolumes leaves meshes that have a Volume uncapped, for a caller that draws their cut cells as another model.
	OpenVolumes bool
	// Lines are drawn last, in order.
	Lines []Line
	// Draft is for a frame that a better one will follow. It does not wait for a large model's edges to be
	// analysed, which Wire and Edges need once: it starts that, and does without them until they are ready.
	Draft bool
	// Workers is the most goroutines to draw with. Zero means one for each CPU. The picture does not depend on it.
	Workers int
	// Interrupted, if set, is polled from several goroutines, and Draw gives up within milliseconds once it returns true.
	Interrupted func() bool

	// trianglesOnly leaves out points and lines, for a shadow map.
	trianglesOnly bool
}
