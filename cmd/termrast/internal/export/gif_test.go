package export

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/framebuffer"
)

func quietly(float64) {}

// play returns what a viewer shows at each hundredth of a second.
func play(t *testing.T, data []byte) (*gif.GIF, [][]byte) {
	t.Helper()
	g, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	screen := image.NewRGBA(image.Rect(0, 0, g.Config.Width, g.Config.Height))
	var shown [][]byte
	for i, frame := range g.Image {
		draw.Draw(screen, frame.Rect, frame, frame.Rect.Min, draw.Over)
		shown = append(shown, slices.Repeat([][]byte{slices.Clone(screen.Pix)}, g.Delay[i])...)
		if g.Disposal[i] == gif.DisposalBackground {
			draw.Draw(screen, frame.Rect, image.Transparent, image.Point{}, draw.Src)
		}
	}
	return g, shown
}

func TestGIFPlaysBackTheLoop(t *testing.T) {
	for _, background := range []color.RGBA{{}, {255, 255, 255, 255}} {
		// A triangle crosses the picture, and is gone for the last 7 of the 20 frames.
		loop := Loop{Seconds: 2, Opaque: background.A != 0, Draw: func(dst *framebuffer.Buffer, phase float64) {
			x := int(phase*20+0.5) * 3
			dst.Clear(background)
			dst.Draw(framebuffer.Triangle{A: image.Pt(x, 4), B: image.Pt(x+9, 9), C: image.Pt(x, 20), Color: color.NRGBA{200, 40, 0, 255}})
		}}
		data, err := loop.GIF(image.Pt(39, 30), 10, quietly)
		if err != nil {
			t.Fatal(err)
		}
		g, shown := play(t, data)
		if g.LoopCount != 0 || len(g.Image) != 14 || len(shown) != 200 {
			t.Fatalf("loop count %d, %d frames, %d hundredths; want 0, 14 and 200", g.LoopCount, len(g.Image), len(shown))
		}
		want := framebuffer.New(39, 30)
		for i := range 20 {
			if loop.Draw(want, float64(i)/20); !bytes.Equal(shown[10*i], want.Pix) {
				t.Errorf("on %v, frame %d differs", background, i)
			}
		}
		for i, frame := range g.Image[1:] {
			if frame.Rect.Dx() > 12 || !slices.Equal(frame.Palette, g.Image[0].Palette) {
				t.Errorf("on %v, frame %d covers %v, or has a palette of its own", background, i+1, frame.Rect)
			}
		}
	}
}

func TestGIFKeepsItsLengthAtAnyRate(t *testing.T) {
	loop := Loop{Seconds: 1.5, Draw: func(dst *framebuffer.Buffer, phase float64) { dst.Clear(color.Gray{uint8(255 * phase)}) }}
	for _, fps := range []float64{1, 24, 30, 50} {
		data, err := loop.GIF(image.Pt(2, 2), fps, quietly)
		if _, shown := play(t, data); err != nil || len(shown) != 150 {
			t.Errorf("at %v frames a second it lasts %d hundredths, want 150 (%v)", fps, len(shown), err)
		}
	}
}

func TestGIFLimits(t *testing.T) {
	for _, seconds := range []float64{100, 3e38} {
		if _, err := (Loop{Seconds: seconds}).GIF(image.Pt(4000, 4000), 25, quietly); err == nil ||
			!strings.Contains(err.Error(), "limit") {
			t.Errorf("%v seconds: got %v, want a limit", seconds, err)
		}
	}
}

func TestOnlyAGIFFromElsewhereCouldBeATexture(t *testing.T) {
	own, err := Loop{Seconds: 1, Draw: func(*framebuffer.Buffer, float64) {}}.GIF(image.Pt(4, 4), 2, quietly)
	if err != nil {
		t.Fatal(err)
	}
	decoded, _ := play(t, own)
	var foreign bytes.Buffer
	if err := gif.EncodeAll(&foreign, decoded); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "a.gif")
	for want, data := range map[bool][]byte{false: own, true: foreign.Bytes()} {
		if err := os.WriteFile(path, data, 0o666); err != nil || IsForeignPicture(path) != want {
			t.Errorf("want %v: %v", want, err)
		}
	}
}
