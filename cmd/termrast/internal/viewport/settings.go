package viewport

import (
	"image/color"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/cmd/termrast/internal/parts"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
)

// Settings hold the view flags. The zero value is the default view, and a nil pointer a flag that was not given.
type Settings struct {
	Eye, Target *geom.Vec3
	View        camera.View
	Ortho       bool
	// FOV is the vertical field of view in degrees. Zero means camera.DefaultFOV.
	FOV float64
	Up  *geom.Axis
	// Camera is the name of one of the file's cameras, or its number from 0.
	Camera string

	// Parts chooses what is drawn. Plate 0 is the first that holds anything.
	Parts parts.Filter
	// Together says that the top parts are files.
	Together bool

	Mode    rasterizer.Mode
	Shading Shading
	Cull    rasterizer.Cull
	// AA fixes the samples along each side of a pixel. Zero leaves them to the Quality.
	AA         int
	Background color.RGBA
	NoTextures bool
	Light      *Light
	// PlainColor and Exposure are as in [rasterizer.Options].
	PlainColor color.RGBA
	Exposure   float64
	Color      fields.Choice
	// PointSize is as in [rasterizer.Options].
	PointSize float64

	// Animation is a clip's name or its number, from 0.
	Animation string
	Time      *float64

	Section                           Section
	Edges, Grid, Ground, Axes, Faults bool
}

// ModeName returns the word that --mode takes for m.
func ModeName(m rasterizer.Mode) string { return [...]string{"fill", "wire", "points"}[m] }
