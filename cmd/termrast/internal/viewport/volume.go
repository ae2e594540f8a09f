package viewport

import (
	"image/color"
	"math"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/geom"
	"example.com/termrast/internal/volume"
	"example.com/termrast/rasterizer"
)

// plainCap is the colour of a section through a coloured model, where there are no values inside.
var plainCap = color.NRGBA{96, 98, 104, 255}

// volumeCut is the faces that a plane cuts through the cells of volumes, as of a version of the pose.
type volumeCut struct {
	plane   geom.Plane
	version uint64
	model   *rasterizer.Model
}

// cutFaces returns the model that shows a source's values on the section, or nil if the section cuts no volume that has any.
func (vp *Viewport) cutFaces(source fields.Source) *rasterizer.Model {
	if !vp.Settings.Section.On || source.Printing() || vp.Settings.Shading >= Roughness {
		return nil
	}
	return vp.facesAt(vp.Plane())
}

// facesAt returns the faces that a plane cuts through volumes, or nil if there are no volumes.
func (vp *Viewport) facesAt(plane geom.Plane) *rasterizer.Model {
	c, pose := &vp.cut, vp.Model.Pose
	if c.plane != plane || c.version != pose.Version {
		*c = volumeCut{plane: plane, version: pose.Version}
		if faces := volume.Section(pose, plane); faces != nil {
			c.model = rasterizer.NewModel(faces)
		}
	}
	return c.model
}

// OpeningSection returns the section that the model opens with, unless the settings give one:
// none, or one through a volume whose surface shows nothing of its field, here or in another file of the series.
// It goes through the middle or, if that shows nothing either and there is no series, through the value that stands out most.
func (vp *Viewport) OpeningSection() Section {
	if !vp.opensCut() {
		return Section{}
	}
	p, home := vp.Painter(), vp.Home(1, camera.Camera.Frame)
	cut := Section{On: true, Automatic: true, Axis: FacingAxis(home), At: 50, Percent: true}
	if vp.Series != nil { // one step's peak may be nothing beside another's
		return cut
	}
	if faces := vp.facesAt(vp.settle(cut, home).plane()); faces != nil {
		low, high := vp.Span(cut.Axis)
		place, missed := p.Source.Missed(p.Values, vp.Model.Pose, faces.Pose)
		if at := place.Dot(cut.Axis.Vec()); missed && at > low && at < high {
			cut.At = math.Round(1000*(at-low)/(high-low)) / 10
		}
	}
	return cut
}

// opensCut reports whether there is an opening section, without the search for its place.
func (vp *Viewport) opensCut() bool {
	s := vp.Painter().Series()
	return s != nil && s.With(vp.Series).Buried
}
