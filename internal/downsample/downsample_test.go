package downsample

import (
	"image"
	"slices"
	"testing"
)

func TestMeans(t *testing.T) {
	// Opaque white, transparent black, and a third column that has no partner.
	from := &image.NRGBA{Pix: []uint8{255, 255, 255, 255, 0, 0, 0, 0, 9, 8, 7, 0}, Stride: 12, Rect: image.Rect(0, 0, 3, 1)}
	for encoding, grey := range map[Encoding]uint8{Linear: 128, SRGB: 188, Cutout: 255} {
		if got, want := Image(from, encoding).Pix, []uint8{grey, grey, grey, 128, 9, 8, 7, 0}; !slices.Equal(got, want) {
			t.Errorf("encoding %d gives %v, want %v", encoding, got, want)
		}
	}
}
