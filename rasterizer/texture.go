package rasterizer

import (
	"encoding/binary"
	"math"
	"sync/atomic"

	"example.com/termrast/internal/downsample"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// A texture is a pyramid of mipmaps (Williams, "Pyramidal Parametrics", 1983) in one slice. Each level has a border of one
// texel, taken from the opposite side if it repeats, so the four taps of a bilinear filter need no wrapping.

// textureKey is what a texture's texels depend on.
type textureKey struct {
	source *scene.Texture
	// mask is nil, or the picture of a scene.Material's OpacityMap. It is stretched over source, and replaces its alpha.
	mask *scene.Texture
	// repeatU and repeatV fill the border from the opposite side, and not the nearest.
	repeatU, repeatV bool
	srgb             bool
	// cutout is set where alpha is the coverage of the colours.
	cutout bool
	// cutoff is 0, or the least alpha that a mask keeps.
	cutoff uint8
}

func (k *textureKey) encoding() downsample.Encoding {
	switch {
	case !k.srgb:
		return downsample.Linear
	case k.cutout:
		return downsample.Cutout
	}
	return downsample.SRGB
}

// texture is a picture with its mipmaps, laid out as kernel.Mipmap says.
type texture struct {
	textureKey
	levels kernel.Mipmap
	texels []uint32
	// translucent is whether any texel's alpha is below 1.
	translucent atomic.Bool
}

// level is one of a texture's mipmaps.
type level struct {
	texels        []uint32
	width, height int
}

// row returns row y with its border. Rows −1 and height are border.
func (l level) row(y int) []uint32 { return l.texels[(y+1)*(l.width+2):][:l.width+2] }

func (t *texture) level(i int32) level {
	width, height := t.levels.Size(i)
	return level{t.texels[t.levels.Start[i]:], int(width), int(height)}
}

func (t *texture) build() {
	picture, m := t.source.Image, &t.levels
	m.Width, m.Height = int32(picture.Rect.Dx()), int32(picture.Rect.Dy())
	total := 0
	for i := range int32(len(m.Start)) {
		width, height := m.Size(i)
		m.Start[i], m.LastLevel = int32(total), i
		total += int(width+2) * int(height+2)
		if width*height == 1 {
			break
		}
	}
	m.LastIndex = uint32(total - 1)
	t.texels = make([]uint32, total+int(m.Width)+4)

	opacity := 3 // the byte of a texel of the mask that holds it
	if t.mask != nil && t.mask.Image.Opaque() {
		opacity = 1
	}
	t.fillLevel(0, func(row []uint32, y int) {
		bytes, common := picture.Pix[y*picture.Stride:][:4*len(row)], uint32(math.MaxUint32)
		for x := range row {
			row[x] = binary.LittleEndian.Uint32(bytes[4*x:])
			common &= row[x]
		}
		if t.mask != nil {
			common = t.applyMask(row, y, opacity)
		}
		if common>>24 != 255 {
			t.translucent.Store(true)
		}
	})
	for i := range m.LastLevel {
		finer := t.level(i)
		t.fillLevel(i+1, func(row []uint32, y int) {
			downsample.Row(row, finer.row(2 * y)[1:], finer.row(2*y + 1)[1:], t.encoding())
		})
	}
	if t.cutoff > 0 && t.translucent.Load() {
		t.keepCoverage()
	}
}

// applyMask sets the alphas in a row of the first level to one byte of the mask's nearest texels, and returns the bits that all then have.
func (t *texture) applyMask(row []uint32, y, channel int) (common uint32) {
	mask := t.mask.Image
	bytes := mask.Pix[y*mask.Rect.Dy()/int(t.levels.Height)*mask.Stride+channel:]
	step, common := int64(mask.Rect.Dx())<<32/int64(len(row)), math.MaxUint32
	for x := range row {
		row[x] = row[x]&(1<<alphaShift-1) | uint32(bytes[4*(int64(x)*step>>32)])<<alphaShift
		common &= row[x]
	}
	return common
}

// fillLevel has fill set each row of a level, and gives it its border.
func (t *texture) fillLevel(i int32, fill func(row []uint32, y int)) {
	l := t.level(i)
	left, right, top, bottom := 1, l.width, 0, l.height-1
	if t.repeatU {
		left, right = right, left
	}
	if t.repeatV {
		top, bottom = bottom, top
	}
	parallel.Spans(l.height, 1<<17/l.width+1, func(from, to int) {
		for y := from; y < to; y++ {
			row := l.row(y)
			fill(row[1:l.width+1], y)
			row[0], row[l.width+1] = row[left], row[right]
		}
	})
	copy(l.row(-1), l.row(top))
	copy(l.row(l.height), l.row(bottom))
}

// keepCoverage scales the alpha of each mipmap so that the mask keeps as much of
// it as of the picture. Leaves and fences would otherwise fade out with distance
// (Castaño, "Computing Alpha Mipmaps", 2010).
func (t *texture) keepCoverage() {
	// shares returns, for each alpha, the share of a level's texels that reach it.
	shares := func(texels []uint32) (reach [257]float64) {
		each := 1 / float64(len(texels))
		for _, texel := range texels {
			reach[texel>>24] += each
		}
		for alpha := 255; alpha >= 0; alpha-- {
			reach[alpha] += reach[alpha+1]
		}
		return reach
	}
	texelsOf := func(i int32) []uint32 { l := t.level(i); return l.texels[:(l.width+2)*(l.height+2)] }
	want := shares(texelsOf(0))[t.cutoff]
	for i := int32(1); i <= t.levels.LastLevel; i++ {
		texels, threshold := texelsOf(i), uint32(t.cutoff)
		reach := shares(texels)
		// Too much is the lesser fault, so the threshold falls until enough is kept.
		for threshold > 1 && reach[threshold] < 0.9*want {
			threshold--
		}
		for k, texel := range texels {
			texels[k] = texel&0xffffff | min((texel>>24*uint32(t.cutoff)+threshold-1)/threshold, 255)<<24
		}
	}
}
