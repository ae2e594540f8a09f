package viewport

import (
	"image/color"
	"slices"

	"example.com/termrast/cmd/termrast/internal/parts"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
)

// NoPart stands for no part being selected.
const NoPart = -1

// Emphasis is how the selected part stands out.
type Emphasis uint8

// The emphases.
const (
	Plain     Emphasis = iota // not at all
	Highlight                 // by its colour, and a box that shows through the rest
	Ghost                     // by the rest being translucent
)

// HighlightColor is the colour of a highlighted part.
var HighlightColor = color.NRGBA{255, 140, 20, 255}

// selection is the selected part, and its box as of a version of the pose.
type selection struct {
	part     int
	emphasis Emphasis
	box      geom.Box
	version  uint64
}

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
	offPlate := vp.Parts.Hidden(parts.Filter{Plate: vp.plate})
	for _, part := range vp.Parts.Order {
		if vp.Parts.Draws(part) && vp.Model.Pose.Hidden(part) && !offPlate[part] {
			count++
		}
	}
	return count
}

// Selected returns the selected part, or NoPart, and how it stands out.
func (vp *Viewport) Selected() (int, Emphasis) { return vp.selection.part, vp.selection.emphasis }

// Select makes a part stand out, or none for NoPart.
func (vp *Viewport) Select(part int, emphasis Emphasis) {
	pose := vp.Model.Pose
	if part == NoPart {
		emphasis = Plain
	}
	vp.selection = selection{part: part, emphasis: emphasis}
	pose.SetColor(scene.Root, color.NRGBA{})
	switch emphasis {
	case Highlight:
		pose.SetColor(part, HighlightColor)
	case Ghost:
		pose.SetColor(scene.Root, color.NRGBA{150, 160, 175, 28})
		pose.SetColor(part, color.NRGBA{})
	}
}

// PartPose returns a copy of the pose that shows only a part and those below it, hidden ones too if all are.
func (vp *Viewport) PartPose(part int) *scene.Pose {
	pose := vp.Model.Pose.Clone()
	shows := vp.Shows(part)
	hidden := make(parts.Hidden, len(pose.Scene.Nodes))
	for _, n := range vp.Parts.Order {
		hidden[n] = !vp.Parts.Contains(part, n) || shows && pose.Hidden(n)
	}
	hidden.Apply(pose)
	return pose
}

func (vp *Viewport) drawSelection(o *overlay) {
	selected := &vp.selection
	if version := vp.Model.Pose.Version; selected.version != version {
		selected.box, selected.version = vp.PartPose(selected.part).Bounds(), version
	}
	o.box(selected.box, HighlightColor)
}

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
