package display

import (
	"image"
	"image/draw"
	"testing"

	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal/internal/pace"
)

func TestNoPixelCoversTextAtAnyResolution(t *testing.T) {
	surface := image.Pt(31*9, 11*19)
	layout := Layout{Protocol: Kitty, Area: image.Rect(0, 0, 31, 11), Surface: surface, Place: image.Rectangle{Max: surface}}
	picture := framebuffer.New(surface.X, surface.Y)
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	text := image.Rect(7*9, 3*19, 11*9, 4*19)
	for coarseness := range 8 {
		q := pace.Quality{Coarseness: coarseness}
		var s scaler
		shown := s.cutHoles(s.fit(picture, &layout, q), &layout, []Label{{Column: 7, Row: 3, Text: "four"}})
		for i := range surface.X * surface.Y {
			p := image.Pt(i%surface.X, i/surface.X)
			source := image.Pt(p.X*shown.Width()/surface.X, p.Y*shown.Height()/surface.Y)
			if opaque := shown.RGBAAt(source.X, source.Y).A != 0; opaque && p.In(text) || !opaque && !p.In(text.Inset(-1-coarseness)) {
				t.Fatalf("at %+v, pixel %v has opaque = %v", q, p, opaque)
			}
		}
	}
	if !picture.Opaque() {
		t.Error("the program's picture was changed")
	}
}
