package display

import (
	"image"

	"golang.org/x/image/draw"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/pixel"
	"example.com/termrast/terminal/internal/pace"
)

// scaler fits pictures to a screen. It keeps its memory between calls.
type scaler struct {
	canvas   framebuffer.Buffer
	shrinker draw.Scaler
	from, to image.Point // the sizes that shrinker was made for
}

// fit returns the picture as the layout's protocol takes it. Glyphs need the surface pixel for
// pixel; the others stretch what they get, and get no more pixels than q allows.
func (s *scaler) fit(picture *framebuffer.Buffer, layout *Layout, q pace.Quality) *framebuffer.Buffer {
	size := layout.Surface
	if layout.Protocol != Glyphs {
		size = q.Reduce(size)
	}
	place := pixel.Rescale(layout.Place, layout.Surface, size)
	from := picture.Rect.Max
	if place.Size() == size && (from == size || layout.Protocol != Glyphs && from.X <= size.X) {
		return picture
	}
	s.canvas.Resize(size.X, size.Y)
	clear(s.canvas.Pix)
	var method draw.Scaler = draw.NearestNeighbor
	if to := place.Size(); q.Coarseness == 0 && (to.X < from.X || to.Y < from.Y) {
		// Averaging keeps lines that are thinner than a pixel of the screen.
		if s.from != from || s.to != to {
			s.shrinker, s.from, s.to = draw.BiLinear.NewScaler(to.X, to.Y, from.X, from.Y), from, to
		}
		method = s.shrinker
	}
	method.Scale(&s.canvas.RGBA, place, &picture.RGBA, picture.Rect, draw.Src, nil)
	return &s.canvas
}

// cutHoles returns a fitted picture that is transparent under the labels.
func (s *scaler) cutHoles(picture *framebuffer.Buffer, layout *Layout, labels []Label) *framebuffer.Buffer {
	for _, hole := range layout.holes(labels) {
		if picture != &s.canvas {
			s.canvas.Resize(picture.Width(), picture.Height())
			copy(s.canvas.Pix, picture.Pix)
			picture = &s.canvas
		}
		pixels := pixel.Cover(hole.Sub(layout.Area.Min), layout.Area.Size(), picture.Rect.Max)
		draw.Draw(&picture.RGBA, pixels, image.Transparent, image.Point{}, draw.Src)
	}
	return picture
}
