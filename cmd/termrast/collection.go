package main

// Several models are drawn into a sheet, a folder or a GIF with bounded memory. What they must share, such as a
// range of colours or a scale, is found in a first pass. That keeps the models that fit a budget, and the rest are read again.

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// Rough budgets in bytes: for the models that are kept between passes, and for those at work. One that is larger works alone.
const (
	keptBudget    = 256 << 20
	workingBudget = 1 << 30
)

// collection is the models of one command.
type collection struct {
	flags   *modelFlags
	members []member
	// series holds the values of each numbered sequence that is coloured, by its pattern.
	series map[string]*fields.Series
	kept   atomic.Int64
}

// member is one model, and what the first pass found of it.
type member struct {
	path, pattern string
	files         *modelFiles
	vp            *viewport.Viewport
	err           error
	surveyed      bool
	series        *fields.Series
	hasLegend     bool
	unit          string
	// home looks at the outline from the side that the flags choose.
	home    camera.Camera
	outline []geom.Vec3
	// span, unless it is zero, sets the scale. It is the camera's distance times the picture's aspect,
	// and so in proportion to the width shown.
	span float64
}

// newCollection returns the models at some paths, and keeps out from replacing their files.
func newCollection(paths []string, flags *modelFlags, out *output) *collection {
	c := &collection{flags: flags, members: make([]member, len(paths)), series: map[string]*fields.Series{}}
	out.models = make([]modelFiles, len(paths))
	for i, path := range paths {
		c.members[i] = member{path: path, pattern: input.SequenceName(path), files: &out.models[i]}
	}
	return c
}

// open returns a model that is ready to draw.
func (c *collection) open(ctx context.Context, m *member) (*viewport.Viewport, error) {
	vp, err := m.vp, m.err
	if vp == nil && err == nil {
		vp, *m.files, err = loadModel(ctx, m.path, c.flags, nil)
	}
	if err != nil {
		return nil, err
	}
	vp.Series = c.series[m.pattern]
	return vp, measure(ctx, vp)
}

// take is open for the last time: it prints the model's warnings, and lets go of it.
func (c *collection) take(ctx context.Context, m *member) (*viewport.Viewport, error) {
	vp, err := c.open(ctx, m)
	m.vp = nil
	if err == nil {
		warnAbout(vp)
	}
	return vp, err
}

// each works on members on all cores, as far as the budget allows. The work on one needs so many bytes besides its model's.
func each(ctx context.Context, members []*member, bytes int64, work func(m *member)) error {
	const bytesPerFileByte = 8
	var group errgroup.Group
	group.SetLimit(parallel.CPUs())
	budget := semaphore.NewWeighted(workingBudget)
	for _, m := range members {
		cost := bytes
		if info, err := os.Stat(input.OnDisk(m.path)); err == nil {
			cost += bytesPerFileByte * info.Size()
		}
		cost = min(cost, workingBudget)
		if budget.Acquire(ctx, cost) != nil {
			break
		}
		group.Go(func() error {
			defer budget.Release(cost)
			work(m)
			return nil
		})
	}
	_ = group.Wait() // no work returns an error
	return ctx.Err()
}

// where returns the members that pass a test.
func (c *collection) where(test func(m *member) bool) (members []*member) {
	for i := range c.members {
		if test(&c.members[i]) {
			members = append(members, &c.members[i])
		}
	}
	return members
}

// survey finds the range of each numbered sequence and, if outlines is set, the outline of each model.
func (c *collection) survey(ctx context.Context, outlines bool) error {
	defer progressBar.clear()
	// The last file of a sequence chooses the field, as the first may be all zeros. It also tells whether the others need to be read.
	last, count := map[string]*member{}, map[string]int{}
	for i := range c.members {
		m := &c.members[i]
		last[m.pattern], count[m.pattern] = m, count[m.pattern]+1
	}
	leads := func(m *member) bool { return count[m.pattern] > 1 && last[m.pattern] == m }
	follows := func(m *member) bool {
		lead := last[m.pattern]
		return !m.surveyed && (outlines || lead.series != nil || lead.surveyed && lead.err != nil)
	}
	const chunk = 64 // bounds the samples that wait to be added in order
	done, progress := 0, progressBar.track("reading")
	for _, test := range []func(*member) bool{leads, follows} {
		for members := range slices.Chunk(c.where(test), chunk) {
			if err := each(ctx, members, 0, func(m *member) { c.look(ctx, m, outlines) }); err != nil {
				return err
			}
			for _, m := range members {
				if count[m.pattern] > 1 {
					c.series[m.pattern] = c.series[m.pattern].With(m.series)
				}
				if !leads(m) {
					m.series = nil
				}
			}
			done += len(members)
			progress(float64(done) / float64(len(c.members)))
		}
	}
	return nil
}

// look does the first pass on one model.
func (c *collection) look(ctx context.Context, m *member, outline bool) {
	const mostPoints = 1 << 20 // in all outlines together
	vp, err := c.open(ctx, m)
	m.surveyed, m.err = true, err
	if err != nil {
		return
	}
	m.hasLegend, m.unit = vp.Legend() != nil, vp.File.Scene.Unit
	if outline || !vp.Source().Printing() { // numbered parts to print are not worth measuring twice
		m.series = vp.Painter().Series()
	}
	if outline {
		m.home, m.outline = vp.Home(1, camera.Camera.Frame), vp.Outline()
		if len(m.outline) > mostPoints/len(c.members) {
			m.outline = new(vp.Subject().Corners())[:]
		}
	}
	info, err := os.Stat(input.OnDisk(m.path))
	if stream := m.path == input.Stdin || err == nil && !info.Mode().IsRegular(); stream || c.kept.Add(footprint(vp)) <= keptBudget {
		m.vp = vp
	}
}

// footprint estimates the bytes that a model holds.
func footprint(vp *viewport.Viewport) int64 {
	const perModel, perVertex, perValue, perTexel = 1 << 20, 128, 8, 6
	bytes := perModel
	if vp.Source().Printing() {
		bytes += keptBudget / 8
	}
	for _, in := range vp.Model.Pose.Instances {
		m := in.Mesh
		bytes += len(m.Positions) * (perVertex + perValue*len(m.Fields))
		if v := m.Volume; v != nil {
			bytes += (v.NodeCount() + v.CellCount()) * perValue * (4 + len(v.Fields))
		}
		for _, texture := range cmp.Or(m.Material, new(scene.Material)).Maps() {
			if texture != nil {
				bytes += texture.Texture.Image.Rect.Dx() * texture.Texture.Image.Rect.Dy() * perTexel
			}
		}
	}
	return int64(bytes)
}

// shareScale finds the scale at which the largest model fits a picture of this aspect, from which
// a legend has been taken if lessLegend is set. It needs a survey with outlines.
// Lengths are compared in metres if all the models name their unit, and otherwise as plain numbers.
func (c *collection) shareScale(aspect float64, lessLegend bool) {
	const legendShare = 0.2 // of a picture's height
	if lessLegend {
		aspect *= 1 - legendShare
	}
	members := c.where(func(m *member) bool { return m.err == nil })
	convert := !slices.ContainsFunc(members, func(m *member) bool { return scene.Metres(m.unit) == 0 })
	largest := 0.0
	for _, m := range members {
		m.span = 1
		if convert {
			m.span = scene.Metres(m.unit)
		}
		own := aspect
		if m.hasLegend {
			own /= 1 - legendShare
		}
		largest = max(largest, m.home.Frame(m.outline, own).Distance()*own*m.span)
	}
	for _, m := range members {
		m.span = largest / m.span
	}
}

// still is [export.Still], but at the shared scale if there is one.
func (m *member) still(dst *framebuffer.Buffer, vp *viewport.Viewport) {
	vp.Frame(dst.Aspect())
	if m.span > 0 {
		vp.Camera = vp.Camera.Zoom(vp.Camera.Distance() * dst.Aspect() / m.span)
	}
	vp.Draw(dst, viewport.Final)
}
