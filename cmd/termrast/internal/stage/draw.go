package stage

import (
	"example.com/termrast/framebuffer"
	"example.com/termrast/rasterizer"
)

// Quality is how much work goes into a picture.
type Quality uint8

// The qualities, from the quickest.
const (
	Moving Quality = iota // for frames that the next one replaces
	Sharp                 // a quick first refinement
	Final                 // more samples and ambient occlusion
)

// effort is what a quality comes to.
type effort struct {
	samples   int
	occlusion bool
}

func (s *Stage) effort(dst *framebuffer.Buffer, q Quality) effort {
	const textPixels, largePixels = 200_000, 9_000_000
	samples := [...]int{Moving: 1, Sharp: 2, Final: 2}
	switch pixels, aa := dst.Width()*dst.Height(), s.Settings.AA; {
	case aa > 0:
		samples = [...]int{aa, aa, aa}
	case pixels <= textPixels:
		samples = [...]int{Moving: 2, Sharp: 2, Final: 4}
	case pixels <= largePixels:
		samples[Final] = 3
	}
	return effort{samples[q], q == Final && s.Settings.AA != 1}
}

// Refine returns the next quality that gives a better picture than q, if there is one.
func (s *Stage) Refine(dst *framebuffer.Buffer, q Quality) (Quality, bool) {
	for next := q + 1; next <= Final; next++ {
		if s.effort(dst, next) != s.effort(dst, q) {
			return next, true
		}
	}
	return q, false
}

// Draw replaces every pixel of dst. It returns false, and leaves dst partly
// drawn, if Interrupted stopped it. A steady frame allocates nothing.
func (s *Stage) Draw(dst *framebuffer.Buffer, q Quality) bool {
	set, effort := &s.Settings, s.effort(dst, q)
	return s.renderer.Draw(dst, s.Model, s.Camera, rasterizer.Options{
		Mode:          set.Mode,
		Shading:       set.Shading,
		CullBack:      set.CullBack,
		Samples:       effort.samples,
		Background:    set.Background,
		LightBackdrop: s.backdrop() == light,
		Ink:           s.backdrop().ink(),
		NoTextures:    set.NoTextures,
		Edges:         set.Edges,
		Occlusion:     effort.occlusion,
		Section:       s.Plane(),
		Lines:         s.overlays(dst),
		Interrupted:   s.Interrupted,
	})
}

func (s *Stage) overlays(dst *framebuffer.Buffer) []rasterizer.Line {
	set := &s.Settings
	if !set.Grid && !set.Faults && !set.Axes && s.Ruler.Ends == 0 && !s.Ruler.Aiming {
		return nil
	}
	p := newPen(s.lines[:0], s.Camera, dst)
	if set.Grid {
		s.Grid().draw(&p, s.backdrop())
	}
	if set.Faults {
		s.drawFaults(&p)
	}
	if set.Axes {
		drawAxes(&p)
	}
	s.Ruler.draw(&p)
	s.lines = p.lines
	return s.lines
}
