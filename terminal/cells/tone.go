package cells

import (
	"image"
	"math"
	"math/bits"

	"example.com/termrast/internal/pixel"
)

// inks returns the ink for each brightness. Without colour it is all that shows form,
// so the shades of a dull or dark picture are spread out.
func (d *drawing) inks() (inks [256]uint8) {
	gain, offset := 1.0, 0.0
	if mean, deviation, ok := d.tones(); ok {
		middle := max(mean, 150)
		if d.onLight() {
			middle = min(max(mean, 120), 190)
		}
		gain = min(max(48/(deviation+1), 1), 2.5)
		offset = middle - gain*mean
	}
	for brightness := range inks {
		level := int(min(max(gain*float64(brightness)+offset, 0), 255))
		inks[brightness] = uint8(level * level / 255) // light dots look brighter than their share
		if d.onLight() {
			inks[brightness] = uint8(255 - level)
		}
	}
	return inks
}

// tones returns the mean and standard deviation of the brightness of solid things, if there are any and colour cannot show them.
func (d *drawing) tones() (mean, deviation float64, ok bool) {
	if d.colors != NoColor {
		return 0, 0, false
	}
	var n, sum, squares int
	for _, word := range d.picture.Words() {
		if word>>24 == 255 && word != d.background {
			brightness := pixel.Luma(word)
			n, sum, squares = n+1, sum+brightness, squares+brightness*brightness
		}
	}
	mean = float64(sum) / float64(n)
	return mean, math.Sqrt(max(float64(squares)/float64(n)-mean*mean, 0)), n > 0
}

// style returns the colours for a cell that shows the pixels of a mask.
func (d *drawing) style(area image.Rectangle, mask uint) Style {
	if d.colors == NoColor || mask == 0 && d.background == 0 {
		return Style{}
	}
	style := Style{Background: d.colors.fit(colorOf(d.background))}
	if mask == 0 {
		return style
	}
	var (
		sum    channels
		alpha  int
		pixels = d.picture.Words()
	)
	for rest := mask; rest != 0; rest &= rest - 1 {
		k := bits.TrailingZeros(rest)
		word := pixels[(area.Min.Y+k/2)*d.picture.Width()+area.Min.X+k%2]
		sum, alpha = sum+spread(word), alpha+int(word>>24)
	}
	ink := d.legible(sum, alpha)
	if d.backdrop != Default && d.colors < Colors16 {
		// Faint lines recede, though less than they would as pixels.
		const steps = 16
		strength := min(steps/4+steps*alpha/(200*bits.OnesCount(mask)), steps)
		ink = (spread(uint32(ink))*channels(strength) + spread(uint32(d.backdrop))*channels(steps-strength)).mean(steps)
	}
	style.Foreground = d.colors.fit(ink)
	return style
}

// legible returns the colour of a sum of premultiplied pixels, moved away from the background's so that thin marks show.
func (d *drawing) legible(sum channels, alpha int) Color {
	dimmest, brightest := 108, 255
	switch {
	case d.backdrop == Default:
		dimmest, brightest = 108, 210
	case d.onLight() && d.colors == Colors8: // any paler grey would come out as white
		dimmest, brightest = 0, 75
	case d.onLight():
		dimmest, brightest = 0, 145
	}
	r, g, b := sum.split()
	most := max(r, g, b)
	level := dimmest + (brightest-dimmest)*min(most, alpha)/max(alpha, 1)
	// A little white keeps black ink from turning into a strong hue as it is brightened.
	white := alpha/32 + 1
	scaled := func(sum int) uint8 { return uint8(level * (sum + white) / (most + white)) }
	return RGB(scaled(r), scaled(g), scaled(b))
}
