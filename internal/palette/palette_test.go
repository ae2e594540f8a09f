package palette

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"testing"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/picturetest"
)

// reduce returns the picture as the palette shows it.
func reduce(p *Palette, colors []color.RGBA, picture *framebuffer.Buffer, area image.Rectangle) *framebuffer.Buffer {
	indices := image.NewPaletted(area, nil)
	p.Map(indices, picture)
	return picturetest.Paint(picture.Width(), picture.Height(), func(x, y int) color.RGBA { return colors[indices.ColorIndexAt(x, y)] })
}

func fit(p *Palette, n int, picture *framebuffer.Buffer) *framebuffer.Buffer {
	p.Add(picture, picture.Rect)
	return reduce(p, p.Choose(n), picture, picture.Rect)
}

func TestFewColorsAreKeptExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var p Palette
	for range 20 {
		var picture framebuffer.Buffer
		Flatten(&picture, picturetest.Patches(random, 1+random.IntN(90), 1+random.IntN(400), 30), color.RGBA{})
		picture.SetRGBA(random.IntN(picture.Width()), random.IntN(picture.Height()), color.RGBA{255, 0, 255, 255}) // one pixel counts too
		if area := Difference(fit(&p, 32, &picture), &picture); !area.Empty() {
			t.Fatalf("%v of %v differs", area, picture.Rect)
		}
	}
}

func TestSlackKeepsARareColor(t *testing.T) {
	picture := picturetest.Paint(200, 200, func(_, _ int) color.RGBA { return color.RGBA{90, 90, 90, 255} })
	picture.SetRGBA(7, 7, color.RGBA{90, 110, 90, 255})
	if area := Difference(fit(&Palette{Slack: 2}, 256, picture), picture); !area.Empty() {
		t.Errorf("%v differs", area)
	}
}

func TestDitherKeepsLocalAverages(t *testing.T) {
	picture := picturetest.Waves.Frames(1, 400, 400)[0]
	for n, limit := range map[int]float64{16: 24, 256: 5} {
		reduced, sum := fit(new(Palette), n, picture), 0
		for tile := range 50 * 50 {
			var miss [3]int
			for i := range 64 * 3 {
				at := picture.PixOffset(tile%50*8+i/3%8, tile/50*8+i/24) + i%3
				miss[i%3] += int(reduced.Pix[at]) - int(picture.Pix[at])
			}
			sum += max(miss[0], -miss[0]) + max(miss[1], -miss[1]) + max(miss[2], -miss[2])
		}
		if mean := float64(sum) / (400 * 400 * 3); mean > limit {
			t.Errorf("with %d colours, tiles are off by %.1f", n, mean)
		}
	}
}

func TestOnePaletteServesOtherFramesAndParts(t *testing.T) {
	var (
		p      Palette
		frames = picturetest.Waves.Frames(3, 100, 100)
	)
	p.Add(frames[0], frames[0].Rect)
	p.Add(frames[2], frames[2].Rect)
	colors, part := p.Choose(256), image.Rect(13, 5, 70, 61)
	whole, partial := reduce(&p, colors, frames[1], frames[1].Rect), reduce(&p, colors, frames[1], part)
	gaps := 0
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			if got, want := partial.RGBAAt(x, y), whole.RGBAAt(x, y); got != want {
				t.Fatalf("pixel %d,%d is %v in a part and %v in the whole", x, y, got, want)
			}
			gaps += picturetest.Gap(whole.RGBAAt(x, y), frames[1].RGBAAt(x, y))
		}
	}
	// 256 colours spread evenly over the cube lie 40 levels apart.
	if mean := gaps / (part.Dx() * part.Dy()); mean > 30 {
		t.Errorf("pixels are off by %d on average", mean)
	}
}

func TestFlattenEqualsDrawingOverTheBackdrop(t *testing.T) {
	random, backdrop := rand.New(rand.NewPCG(1, 2)), color.RGBA{250, 128, 7, 255}
	for range 30 {
		var flat framebuffer.Buffer
		picture := picturetest.Patches(random, random.IntN(100), 5, 8)
		Flatten(&flat, picture, backdrop)
		want := picturetest.Paint(picture.Width(), 5, func(_, _ int) color.RGBA { return backdrop })
		draw.Draw(want, want.Rect, picture, image.Point{}, draw.Over)
		for i, pixel := range picture.Words() {
			x, y := i%picture.Width(), i/picture.Width()
			if got := flat.RGBAAt(x, y); (pixel == 0) != (got.A == 0) || pixel != 0 && picturetest.Gap(got, want.RGBAAt(x, y)) > 1 {
				t.Fatalf("%x became %v", pixel, got)
			}
		}
	}
}

func TestFlattenOnUnknownBackdropCutsRimsAndStipplesGlass(t *testing.T) {
	const white = 0xffffffff
	var flat framebuffer.Buffer
	Flatten(&flat, picturetest.Paint(12, 8, func(x, _ int) color.RGBA {
		level := []uint8{160, 255, 100, 0, 64}[min(x, 4)]
		return color.RGBA{level, level, level, level}
	}), color.RGBA{})
	var shown [5]int
	for i, pixel := range flat.Words() {
		if pixel == white {
			shown[min(i%12, 4)]++
		} else if pixel != 0 {
			t.Fatalf("white became %x", pixel)
		}
	}
	if [4]int(shown[:]) != [4]int{8, 8, 0, 0} || shown[4] < 32 || shown[4] > 48 {
		t.Errorf("the columns show %v pixels", shown)
	}
}

func TestBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		picture, want := framebuffer.New(20, 6), image.Rectangle{}
		for range random.IntN(5) {
			x, y := random.IntN(20), random.IntN(6)
			picture.SetRGBA(x, y, color.RGBA{A: 1})
			want = want.Union(image.Rect(x, y, x+1, y+1))
		}
		if covered, changed := Covered(picture), Difference(picture, framebuffer.New(20, 6)); covered != want || changed != want {
			t.Fatalf("got %v and %v, want %v", covered, changed, want)
		}
	}
}

func BenchmarkReduce(b *testing.B) {
	for _, scene := range picturetest.Scenes {
		for _, size := range []image.Point{{320, 240}, {1920, 1080}} {
			b.Run(fmt.Sprintf("%s/%dx%d", scene.Name, size.X, size.Y), func(b *testing.B) {
				var (
					p       Palette
					flat    framebuffer.Buffer
					picture = scene.Frames(1, size.X, size.Y)[0]
					indices = image.NewPaletted(picture.Rect, nil)
				)
				for b.Loop() {
					Flatten(&flat, picture, color.RGBA{})
					p.Add(&flat, flat.Rect)
					p.Choose(256)
					p.Map(indices, &flat)
				}
			})
		}
	}
}
