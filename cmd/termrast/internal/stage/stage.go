// Package stage joins a model to the view flags and draws it, in the same way
// for the viewer, for stills and for exports:
//
//	s, err := stage.Open(ctx, path, settings, nil)
//	s.Frame(picture.Aspect())
//	s.Draw(picture, stage.Final)
package stage

import (
	"context"
	"fmt"

	"example.com/termrast/camera"
	"example.com/termrast/format"
	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
)

// Stage is everything that a picture of a model depends on. One goroutine at a time may use it.
type Stage struct {
	// Name is the file's path or the scene's name, safe to print.
	Name  string
	File  *format.File
	Model *rasterizer.Model
	// Settings may change between frames, except for Animation and Time, which [Stage.Seek] sets.
	// Those that place the camera take effect at the next [Stage.Frame].
	Settings Settings
	Camera   camera.Camera
	Backdrop Backdrop
	Ruler    Ruler
	// Inspection holds the faults to paint. Draw renews it as needed, unless Impatient.
	Inspection *Inspection
	Impatient  bool
	// Interrupted is as in [rasterizer.Options].
	Interrupted func() bool

	clip     int
	time     float64
	extent   *extent
	renderer rasterizer.Renderer
	lines    []rasterizer.Line
}

// Open is [Read] and then [FromFile].
func Open(ctx context.Context, path string, settings Settings, progress func(fraction float64)) (*Stage, error) {
	file, err := Read(ctx, path, progress)
	if err != nil {
		return nil, err
	}
	return FromFile(Name(path), file, settings)
}

// New stages a valid scene that came from no file.
func New(name string, s *scene.Scene, settings Settings) (*Stage, error) {
	return FromFile(name, &format.File{Scene: s}, settings)
}

// FromFile makes a file ready to draw, once [Stage.Frame] has placed the camera.
// It leaves the file unchanged, so that several stages may share one.
func FromFile(name string, file *format.File, settings Settings) (*Stage, error) {
	s := &Stage{Name: name, File: file, Settings: settings, extent: &extent{scene: file.Scene}}
	var err error
	if s.clip, err = findClip(file.Scene.Animations, settings.Animation); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	moment := s.Moment()
	jobs := []func(){func() {
		s.Model = rasterizer.NewModel(file.Scene)
		s.Model.Pose.Set(moment.Clip, moment.Time)
	}}
	if settings.Eye == nil {
		jobs = append(jobs, func() { s.extent.of(moment.Clip).outline() })
	}
	parallel.Each(len(jobs), func(i int) { jobs[i]() })
	return s, nil
}

// Twin returns a function that makes a stage with the view that s has now, for
// another goroutine to call and to draw a file with. It shares the Model unless that can move.
func (s *Stage) Twin() func() *Stage {
	twin := &Stage{
		Name: s.Name, File: s.File, Model: s.Model, Settings: s.Settings, Camera: s.Camera,
		Ruler: s.Ruler, Inspection: s.Inspection, clip: s.clip, extent: &extent{scene: s.File.Scene},
	}
	at := s.Moment()
	return func() *Stage {
		if twin.clip != scene.Stored {
			twin.Model = rasterizer.NewModel(twin.File.Scene)
		}
		if at.Clip != scene.Stored {
			twin.Seek(at.Clip, at.Time)
		}
		return twin
	}
}

// Up returns the axis that points up.
func (s *Stage) Up() geom.Axis {
	if s.Settings.Up != nil {
		return *s.Settings.Up
	}
	return s.File.Scene.Up
}
