package terminal

import (
	"image"
	"image/draw"
	"testing"

	"example.com/termrast/framebuffer"
)

func TestNoPixelCoversTextAtAnyResolution(t *testing.T) {
	screen := newScreen(&Capabilities{Cell: image.Pt(9, 19)}, screenRequest{format: Kitty, size: image.Pt(31, 11)})
	picture := framebuffer.New(screen.Width, screen.Height)
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	text := image.Rect(7*9, 3*19, 11*9, 4*19)
	for _, q := range pixelLadder {
		var s scaler
		shown := s.pierce(s.fit(picture, &screen, q), &screen, []label{{column: 7, row: 3, text: "four"}})
		for i := range screen.Width * screen.Height {
			p := image.Pt(i%screen.Width, i/screen.Width)
			source := rescale(p, screen.surface, shown.Rect.Max)
			if opaque := shown.RGBAAt(source.X, source.Y).A != 0; opaque && p.In(text) || !opaque && !p.In(text.Inset(-1-q.coarseness)) {
				t.Fatalf("at %+v, pixel %v has opaque = %v", q, p, opaque)
			}
		}
	}
	if !picture.Opaque() {
		t.Error("the program's picture was changed")
	}
}
