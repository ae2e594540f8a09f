package main

import (
	"cmp"
	"context"
	"slices"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/export"
	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
)

// sequenceFPS is how many files of a sequence a GIF shows in a second, unless told.
const sequenceFPS = 10

// isSequence reports whether the paths differ only in their numbers.
func isSequence(paths []string) bool {
	pattern := input.SequenceName(paths[0])
	return !slices.ContainsFunc(paths, func(path string) bool { return input.SequenceName(path) != pattern })
}

// drawSequence writes a GIF of the files in turn, with one camera, one section and one range.
// It leaves out those that fail, and then fails.
func (r *renderer) drawSequence(ctx context.Context, paths []string) error {
	c := newCollection(paths, &r.model, &r.output)
	if err := c.survey(ctx, true); err != nil {
		return err
	}
	var (
		outcome error
		outline []geom.Vec3
	)
	members := c.where(func(m *member) bool {
		if m.err != nil {
			complain(m.err.Error())
			outcome = failure
		}
		outline = append(outline, m.outline...)
		return m.err == nil
	})
	if len(members) == 0 {
		return outcome
	}
	shown := len(members) - 1
	vp, err := c.open(ctx, members[shown])
	if err != nil {
		return err
	}
	if r.model.Section == (viewport.Section{}) { // now with the whole series
		vp.Settings.Section = vp.OpeningSection()
	}
	size, framing := r.size.or(loopSize), camera.Camera.Frame
	if r.turntable {
		framing = camera.Camera.FrameTurn
	}
	vp.Camera = vp.Home(export.ModelAspect(size, vp.Legend()), func(c camera.Camera, _ []geom.Vec3, aspect float64) camera.Camera {
		return framing(c, outline, aspect)
	})
	home, section, warned := vp.Camera, vp.Cut(), make([]bool, len(members))

	count, fps := float64(len(members)), r.fps
	seconds := cmp.Or(r.seconds, count/cmp.Or(fps, sequenceFPS))
	if fps == 0 && !r.turntable {
		fps = min(count/seconds, export.MaxFPS)
	}
	var empty emptiness
	defer empty.warn()
	draw := func(dst *framebuffer.Buffer, phase float64) {
		if i := int(phase*count + 1e-6); i != shown && err == nil {
			vp, err = c.open(ctx, members[i])
			shown = i
		}
		if err != nil {
			return
		}
		if !warned[shown] {
			warn(vp.Warnings...)
		}
		warned[shown], vp.Camera, vp.Settings.Section = true, home, section
		if r.turntable {
			vp.Camera = home.Orbit(-360*phase, 0)
		}
		vp.Backdrop = viewport.GIFBackdrop
		model := export.WithLegend(dst, vp.Legend())
		vp.DrawOnce(model)
		empty.vp = vp
		empty.look(model)
	}
	loop := export.Loop{Seconds: seconds, Opaque: r.model.Background.A == 0xff, Draw: draw}
	data, tooLarge := loop.GIF(size, cmp.Or(fps, defaultFPS), progressBar.track("drawing"))
	if err := cmp.Or(tooLarge, err); err != nil {
		return err
	}
	return cmp.Or(r.output.save(ctx, data), outcome)
}
