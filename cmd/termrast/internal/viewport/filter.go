package viewport

import (
	"image/color"
	"slices"

	"example.com/termrast/cmd/termrast/internal/parts"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
)

// Plate returns the number of the plate that is shown, from 1, or [parts.AllPlates].
func (vp *Viewport) Plate() int { return vp.plate }

// choosePlate returns the plate that the settings name, or else the first on which anything shows.
func (vp *Viewport) choosePlate() int {
	plates := vp.File.Scene.Plates
	switch {
	case len(plates) == 0:
		return parts.AllPlates
	case vp.Settings.Parts.Plate != 0:
		return min(vp.Settings.Parts.Plate, len(plates))
	}
	hidden := vp.Parts.Hidden(vp.Settings.Parts)
	shows := func(top int) bool {
		return slices.ContainsFunc(vp.Parts.Subtree(top), func(part int) bool { return vp.Parts.Draws(part) && !hidden[part] })
	}
	if first := slices.IndexFunc(plates, func(plate scene.Plate) bool { return slices.ContainsFunc(plate.Nodes, shows) }); first >= 0 {
		return first + 1
	}
	return parts.AllPlates
}

// Hidden returns the nodes that the settings leave out.
func (vp *Viewport) Hidden() parts.Hidden {
	filter := vp.Settings.Parts
	filter.Plate = vp.Plate()
	return vp.Parts.Hidden(filter)
}

// SetFilter changes which parts are drawn, framed and measured.
func (vp *Viewport) SetFilter(filter parts.Filter) {
	vp.Settings.Parts = filter
	vp.plate = vp.choosePlate()
	hidden := vp.Hidden()
	hidden.Apply(vp.Model.Pose)
	hidden.Apply(vp.extents.pose)
	vp.extents = newExtents(vp.extents.pose)
}

// Shows reports whether anything of a part, or of those below it, is drawn.
func (vp *Viewport) Shows(part int) bool {
	return slices.ContainsFunc(vp.Parts.Subtree(part), func(n int) bool { return vp.Parts.Draws(n) && !vp.Model.Pose.Hidden(n) })
}

// HiddenCount returns how many parts of the plate have meshes that the filter leaves out.
func (vp *Viewport) HiddenCount() (count int) {
	if filter := vp.Settings.Parts; len(filter.Only)+len(filter.Hide) == 0 {
		return 0
	}
	offPlate := vp.Parts.Hidden(parts.Filter{Plate: vp.plate})
	for _, part := range vp.Parts.Order {
		if vp.Parts.Draws(part) && vp.Model.Pose.Hidden(part) && !offPlate[part] {
			count++
		}
	}
	return count
}

// HasBed reports whether a print bed is drawn.
func (vp *Viewport) HasBed() bool { return len(vp.bed()) > 0 }

// bed returns the outline of the bed of the plate that is shown, if there is one.
func (vp *Viewport) bed() []geom.Vec3 {
	if plate := vp.Plate(); plate > 0 {
		return vp.File.Scene.Plates[plate-1].Bed
	}
	return nil
}

func drawBed(o *overlay, corners []geom.Vec3) {
	for i, from := range corners {
		to := corners[(i+1)%len(corners)]
		o.lines = append(o.lines, rasterizer.Line{From: from, To: to, Color: color.NRGBA{128, 131, 139, 255}, Width: o.bold()})
	}
}
