package export

import (
	"bytes"
	"image/color"
	"image/png"
	"math/rand/v2"
	"testing"

	"example.com/termrast/framebuffer"
)

func TestPNGDecodesToThePicture(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, size := range [][2]int{{1, 1}, {7, 3}, {700, 800}, {bandPixels + 1, 2}} {
		for _, alphas := range [][]uint8{{255}, {0, 1, 100, 254, 255}} {
			picture := framebuffer.New(size[0], size[1])
			for range min(len(picture.Words()), 50_000) {
				n := rng.Uint32()
				picture.Set(rng.IntN(size[0]), rng.IntN(size[1]),
					color.NRGBA{uint8(n), uint8(n >> 8), uint8(n >> 16), alphas[rng.IntN(len(alphas))]})
			}
			if len(alphas) == 1 {
				for i := range picture.Words() {
					picture.Words()[i] |= 0xff << 24
				}
			}
			decoded, err := png.Decode(bytes.NewReader(PNG(picture)))
			if err != nil || decoded.Bounds() != picture.Rect {
				t.Fatalf("%v: %v", size, err)
			}
			for i := range picture.Words() {
				x, y := i%size[0], i/size[0]
				r, g, b, a := decoded.At(x, y).RGBA()
				nearest := func(c uint32) uint8 { return uint8((c + 128) / 257) }
				if got, want := (color.RGBA{nearest(r), nearest(g), nearest(b), nearest(a)}), picture.RGBAAt(x, y); got != want {
					t.Fatalf("%v: pixel %d,%d is %v, want %v", size, x, y, got, want)
				}
			}
		}
	}
}
