package source

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"example.com/termrast/internal/downsample"
	"example.com/termrast/scene"
)

var red, blue = color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 0, 255, 255}

func tga(h tgaHeader, body ...byte) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, h)
	return append(data, body...)
}

// tgaSamples holds pictures one pixel wide that are red above blue.
var tgaSamples = map[string][]byte{
	"bottom up":  tga(tgaHeader{Type: tgaColor, Width: 1, Height: 2, Bits: 24, IDLength: 1}, 'x', 255, 0, 0, 0, 0, 255),
	"zero alpha": tga(tgaHeader{Type: tgaColor, Width: 1, Height: 2, Bits: 32, Descriptor: tgaTopDown}, 0, 0, 255, 0, 255, 0, 0, 0),
	"runs":       tga(tgaHeader{Type: tgaColor + tgaRunLength, Width: 1, Height: 2, Bits: 16}, 0, 0x1f, 0, 0x85, 0, 0x7c),
	"palette": tga(tgaHeader{Type: tgaIndexed, HasPalette: 1, PaletteFirst: 4, PaletteLength: 2, PaletteBits: 24, Width: 1,
		Height: 2, Bits: 8},
		0, 0, 255, 255, 0, 0, 5, 4),
}

func decode(t testing.TB, name string, data []byte) (*image.NRGBA, string) {
	src := FromBytes("m", nil, Folder{})
	texture := src.DecodeTexture(name, data)
	if err := src.AwaitTextures(); err != nil {
		t.Fatal(err)
	}
	if warnings := strings.Join(src.Warnings(), "\n"); texture == nil || warnings != "" {
		return nil, warnings
	}
	return texture.Image, ""
}

// encodedSamples returns a red picture of 8×8 pixels in each format that Go can write.
func encodedSamples(t testing.TB) map[string][]byte {
	picture, samples := image.NewNRGBA(image.Rect(0, 0, 8, 8)), map[string][]byte{}
	for i := range 64 {
		picture.SetNRGBA(i%8, i/8, red)
	}
	for name, encode := range map[string]func(io.Writer, image.Image) error{
		"png": png.Encode, "bmp": bmp.Encode,
		"jpeg": func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) },
		"gif":  func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) },
		"tiff": func(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) },
	} {
		var file bytes.Buffer
		if err := encode(&file, picture); err != nil {
			t.Fatal(err)
		}
		samples[name] = file.Bytes()
	}
	return samples
}

func TestPictureFormats(t *testing.T) {
	for name, data := range encodedSamples(t) {
		got, warning := decode(t, "misnamed.tga", data)
		if warning != "" || !slices.EqualFunc(got.Pix, bytes.Repeat([]byte{255, 0, 0, 255}, 64), nearByte) {
			t.Errorf("%s gives %v %s", name, got, warning)
		}
	}
}

func TestTGA(t *testing.T) {
	for name, data := range tgaSamples {
		if got, warning := decode(t, "x.TGA", data); warning != "" || got.NRGBAAt(0, 0) != red || got.NRGBAAt(0, 1) != blue {
			t.Errorf("%s gives %v %s", name, got, warning)
		}
		for length := range data {
			if _, warning := decode(t, "x.tga", data[:length]); !strings.Contains(warning, "EOF") {
				t.Errorf("%d bytes of %s give %q", length, name, warning)
			}
		}
		if _, warning := decode(t, "private", data); warning == "" {
			t.Errorf("%s passes for a picture under any name", name)
		}
	}
}

// clearWebP is a lossy picture of the colour (200, 40, 20), fully transparent.
var clearWebP, _ = base64.StdEncoding.DecodeString("UklGRmQAAABXRUJQVlA4WAoAAAAQAAAADwAADwAAQUxQSAkAAAABBxAREYiI/gcA" +
	"VlA4IDQAAADwAQCdASoQABAAAMASJaACdLoB+AAETAAA/vgEP/9nd+nd+nd/gY//b4f7jy/b4f/t2QAA")

func TestLossyWebP(t *testing.T) {
	if got, warning := decode(t, "x", clearWebP); warning != "" || !slices.EqualFunc(got.Pix[:4], []byte{200, 40, 20, 0}, nearByte) {
		t.Errorf("got %v %s", got, warning)
	}
}

func nearByte(a, b byte) bool { return max(a, b)-min(a, b) < 3 }

func TestPictureLimits(t *testing.T) {
	for side, want := range map[uint16]string{65535: "pixels for a texture", 8192: "pixels for files of this size", 0: "no pixels"} {
		if _, warning := decode(t, "x.tga", tga(tgaHeader{Type: tgaGrey, Width: side, Height: side,
			Bits: 8})); !strings.Contains(warning, want) {
			t.Errorf("side %d gives %q", side, warning)
		}
	}
	claim := tga(tgaHeader{Type: tgaGrey, Width: 4096, Height: 4096, Bits: 8})
	for size, want := range map[int]int{6 << 10: 2, 1 << 20: 18} {
		src, accepted := FromBytes("m", make([]byte, size), Folder{}), 0
		for accepted < 100 && src.DecodeTexture("x.tga", claim) != nil {
			accepted++
		}
		if accepted != want {
			t.Errorf("a file of %d bytes gets %d large textures, want %d", size, accepted, want)
		}
	}
}

func TestTexturesShrinkToFit(t *testing.T) {
	for _, widths := range [][]int{{16, 15, 4}, {4, 15, 16}} {
		src := FromBytes("m", nil, Folder{})
		src.textures.budget = textureBudget{limit: 256, largest: 256}
		textures := map[int]*scene.Texture{}
		for _, width := range widths {
			textures[width] = src.PaintTexture("t", image.Pt(width, width), func(canvas *image.NRGBA, y int) {
				for x := range width {
					canvas.SetNRGBA(x, y, color.NRGBA{R: uint8(10 * x), G: uint8(10 * y), B: 200})
				}
			})
		}
		for width, want := range map[int]color.NRGBA{16: {145, 145, 200, 0}, 15: {140, 140, 200, 0}, 4: {30, 30, 200, 0}} {
			picture, last := textures[width].Image, min(width, 8)-1
			if picture.Rect.Dx() != last+1 || picture.NRGBAAt(last, last) != want {
				t.Errorf("width %d becomes %v, ending in %v", width, picture.Rect, picture.NRGBAAt(last, last))
			}
		}
		if err := src.FinishTextures(scene.New()); err != nil || len(src.Warnings()) != 1 {
			t.Errorf("warnings are %q, %v", src.Warnings(), err)
		}
	}
}

func FuzzTGA(f *testing.F) {
	for _, data := range tgaSamples {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if picture, err := decodeTGA(data); err == nil && len(picture.Pix) > 4*128*len(data) {
			t.Fatalf("%d bytes give %v", len(data), picture.Rect)
		}
	})
}

func FuzzPicture(f *testing.F) {
	f.Add(clearWebP)
	for _, data := range encodedSamples(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := openPicture("x", data)
		if err != nil || max(p.size.X, p.size.Y) > 1<<10 {
			return
		}
		if got, err := p.decode(); err == nil && (area(got.Rect.Size()) > area(p.size) || got.Rect.Min != image.Point{} ||
			downsample.Image(got, downsample.Linear).Rect.Empty()) {
			t.Fatalf("a header of %v gives %v", p.size, got.Rect)
		}
	})
}

func TestPNGsKeepColourUnderAlphaZero(t *testing.T) {
	frame, want := image.Rect(0, 0, 2, 1), color.NRGBA{200, 100, 50, 0}
	deep := image.NewNRGBA64(frame)
	deep.SetNRGBA64(1, 0, color.NRGBA64{200 * 257, 100 * 257, 50 * 257, 0})
	for _, from := range []image.Image{image.NewPaletted(frame, color.Palette{want}), deep} {
		var data bytes.Buffer
		if err := png.Encode(&data, from); err != nil {
			t.Fatal(err)
		}
		if got, err := (picture{data: data.Bytes()}).decode(); err != nil || got.NRGBAAt(1, 0) != want {
			t.Errorf("%T gives %v, %v", from, got, err)
		}
	}
}
