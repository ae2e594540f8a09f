// Package viewport joins a model to a camera, the view settings and the overlays, and draws
// it in the same way for the viewer, for stills and for exports:
//
//	vp, err := viewport.New(name, file, settings)
//	vp.Frame(picture.Aspect())
//	vp.Draw(picture, viewport.Final)
package viewport

import (
	"fmt"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/cmd/termrast/internal/parts"
	"example.com/termrast/format"
	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
)

// Viewport is everything that a picture of a model depends on. One goroutine at a time may use it.
type Viewport struct {
	// Name is the file's path or the scene's name, safe to print.
	Name  string
	File  *format.File
	Model *rasterizer.Model
	Parts *parts.Tree
	// Warnings holds the file's warnings, and those about settings that do not suit it.
	Warnings []string
	// Settings may change between frames, but for Animation and Time, which [Viewport.Seek] sets, and Parts,
	// which [Viewport.SetFilter] does. Those that place the camera take effect at the next [Viewport.Frame].
	Settings Settings
	Camera   camera.Camera
	Backdrop Backdrop
	Ruler    Ruler
	// Series, if set, gives the colours the range of a whole sequence of files.
	Series *fields.Series
	// Inspection holds the faults to paint. Draw renews it as needed, unless CallerInspects.
	Inspection     *Inspection
	CallerInspects bool
	// Interrupted is as in [rasterizer.Options].
	Interrupted func() bool

	clip, plate int
	time        float64
	// still is the pose without a time: the stored one, unless that shows nothing.
	still     Moment
	selection selection
	xray      xray
	extents   *extents
	coloring  coloring
	standIn   standIn
	cut       volumeCut
	renderer  rasterizer.Renderer
	models    []*rasterizer.Model
	lines     []rasterizer.Line
	ownLights rasterizer.Lights
}

// New makes a file ready to draw, once [Viewport.Frame] has placed the camera.
// It leaves the file unchanged, so that several viewports may share one.
func New(name string, file *format.File, settings Settings) (*Viewport, error) {
	vp := &Viewport{Name: name, File: file, Parts: parts.NewTree(file.Scene), Settings: settings, selection: selection{part: NoPart}}
	if err := vp.checkSettings(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	vp.plate = vp.choosePlate()
	// Measuring has a pose of its own, so it can run while the model is prepared.
	hidden, pose := vp.Hidden(), scene.NewPose(file.Scene)
	hidden.Apply(pose)
	project(pose)
	if by := settings.Color.By; by != "" {
		if _, err := fields.Find(pose, by); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	jobs := []func(){
		func() { vp.Model = rasterizer.NewModel(file.Scene) },
		func() {
			vp.extents, vp.still = newExtents(pose), Moment{Clip: scene.Stored}
			if seconds, found := showingTime(pose, vp.clip); found {
				vp.still = Moment{vp.clip, seconds}
			}
			if settings.Eye == nil {
				vp.Outline()
			}
			vp.Source()
		},
	}
	parallel.Each(len(jobs), func(i int) { jobs[i]() })
	hidden.Apply(vp.Model.Pose)
	project(vp.Model.Pose)
	vp.Model.Pose.Set(vp.Moment().Clip, vp.Moment().Time)
	if settings.Section == (Section{}) {
		vp.Settings.Section = vp.OpeningSection()
	}
	return vp, nil
}

// project gives a scene whose coordinates are degrees its true shape.
func project(pose *scene.Pose) {
	for n, node := range pose.Scene.Nodes {
		if projection := pose.Scene.MapProjection; projection != nil && node.Parent == scene.Root {
			pose.Move(n, projection.Mul(node.Transform))
		}
	}
}

// checkSettings finds the clip, the camera and the parts that the settings name.
func (vp *Viewport) checkSettings() error {
	clip, err := chooseClip(vp.File.Scene, vp.Settings.Animation)
	if err != nil {
		return err
	}
	vp.clip = clip
	if _, err := chooseCamera(vp.File.Scene, vp.Settings.Camera); err != nil {
		return err
	}
	warnings, err := vp.Parts.Check(vp.Settings.Parts)
	vp.Warnings = append(vp.Warnings, vp.File.Warnings...)
	for _, warning := range warnings {
		vp.Warnings = append(vp.Warnings, vp.Name+": "+warning)
	}
	return err
}

// Up returns the axis that points up.
func (vp *Viewport) Up() geom.Axis {
	if vp.Settings.Up != nil {
		return *vp.Settings.Up
	}
	return vp.File.Scene.Up
}

// Clone returns a viewport with the same picture, for another goroutine to draw while this one changes.
func (vp *Viewport) Clone() *Viewport {
	clone := &Viewport{
		Name: vp.Name, File: vp.File, Model: vp.Model.WithPose(vp.Model.Pose.Clone()), Parts: vp.Parts, Settings: vp.Settings,
		Camera: vp.Camera, Ruler: vp.Ruler, clip: vp.clip, plate: vp.plate, still: vp.still, selection: vp.selection,
		extents: newExtents(vp.extents.pose.Clone()), Series: vp.Series,
	}
	vp.Source()
	clone.coloring = vp.coloring
	clone.coloring.sourceKey.extents, clone.coloring.painterKey = clone.extents, painterKey{} // a painter holds its frame's light
	if vp.Settings.Time != nil {
		clone.Settings.Time = new(*vp.Settings.Time)
	}
	return clone
}
