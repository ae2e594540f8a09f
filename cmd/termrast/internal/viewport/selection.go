package viewport

import (
	"image/color"

	"example.com/termrast/framebuffer"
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
	Highlight                 // by its colour, which also shows through the rest
	Ghost                     // by the rest being translucent
)

// HighlightColor is the colour of a highlighted part.
var HighlightColor = color.NRGBA{255, 140, 20, 255}

// selection is the selected part.
type selection struct {
	part     int
	emphasis Emphasis
}

// Selected returns the selected part, or NoPart, and how it stands out.
func (vp *Viewport) Selected() (int, Emphasis) { return vp.selection.part, vp.selection.emphasis }

// Select makes a part stand out, or none for NoPart.
func (vp *Viewport) Select(part int, emphasis Emphasis) {
	pose := vp.Model.Pose
	if part == NoPart {
		emphasis = Plain
	}
	vp.selection = selection{part, emphasis}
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
	vp.showOnly(part, pose)
	return pose
}

func (vp *Viewport) showOnly(part int, pose *scene.Pose) {
	shows := vp.Shows(part)
	pose.SetHidden(scene.Root, true)
	pose.SetHidden(part, false)
	for _, n := range vp.Parts.Subtree(part) {
		if hidden := shows && vp.Model.Pose.Hidden(n); pose.Hidden(n) != hidden {
			pose.SetHidden(n, hidden)
		}
	}
}

// xray is a second model that shows only the selected part, to draw over the first.
type xray struct {
	model    *rasterizer.Model
	renderer rasterizer.Renderer
	// version is that of the first model's pose when this one last followed it.
	version uint64
}

// selectionAlone returns the model of the selected part, in a translucent highlight.
func (vp *Viewport) selectionAlone() *rasterizer.Model {
	x, pose := &vp.xray, vp.Model.Pose
	switch {
	case x.model == nil || x.model.Pose.Scene != pose.Scene:
		x.model = vp.Model.WithPose(pose.Clone())
		x.model.Pose.SetColor(scene.Root, color.NRGBA{HighlightColor.R, HighlightColor.G, HighlightColor.B, 110})
	case x.version == pose.Version:
		return x.model
	}
	x.version = pose.Version
	x.model.Pose.Set(vp.Moment().Clip, vp.Moment().Time)
	vp.showOnly(vp.selection.part, x.model.Pose)
	return x.model
}

// drawHighlight draws the selected part over a picture that was drawn with these options, so that it shows wherever it lies.
func (vp *Viewport) drawHighlight(dst *framebuffer.Buffer, options rasterizer.Options) bool {
	if vp.selection.emphasis != Highlight {
		return true
	}
	model := vp.selectionAlone()
	// A part of only a pixel or two gets a frame about it.
	const leastPixels = 4
	o := newOverlay(nil, vp.Camera, dst)
	box, least := model.Pose.Bounds(), max(leastPixels/o.height, 0.02)
	x, y, ahead := vp.Camera.Project(box.Center(), o.aspect)
	right, _, _ := vp.Camera.Basis()
	edge, _, _ := vp.Camera.Project(box.Center().Add(right.Scale(box.Size().Len())), o.aspect)
	if ahead && (edge-x)*o.aspect < least {
		o.strokes(o.pixelCenter(Point{x, y}), least/2, HighlightColor,
			[4]float64{-1, -1, 1, -1}, [4]float64{1, -1, 1, 1}, [4]float64{1, 1, -1, 1}, [4]float64{-1, 1, -1, -1})
	}
	vp.Ruler.drawMarks(&o) // again, or the highlight would tint them
	return vp.xray.renderer.Draw(dst, model, vp.Camera, rasterizer.Options{
		Over: true, Mode: options.Mode, Cull: options.Cull, Samples: options.Samples, Section: options.Section,
		Draft: options.Draft, Ink: HighlightColor, Lines: o.lines, Interrupted: options.Interrupted,
	})
}
