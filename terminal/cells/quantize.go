package cells

import (
	"math"
	"sync/atomic"

	"example.com/termrast/internal/palette"
	"example.com/termrast/internal/pixel"
)

// Colours are fitted to a terminal's fixed palette in Oklab. A match is the nearest entry, and the pair of entries
// whose ordered dither looks closest, with a penalty on their contrast (Yliluoma's positional dithering, 2011).

// fit returns the colour at this depth that looks most like the given one.
func (c Colors) fit(color Color) Color {
	switch {
	case c == NoColor:
		return Default
	case c == FullColor, color == Default, color&indexed != 0 && int(uint8(color)) < c.entries():
		return color
	case color&indexed != 0:
		color = paletteColor(uint8(color))
	}
	return Indexed(c.match(color).nearest())
}

// entries returns the size of the palette at an indexed depth.
func (c Colors) entries() int { return [...]int{Colors256: 256, Colors16: 16, Colors8: 8}[c] }

// dither is fit for the pixel at x, y of a picture, where colours between two entries alternate between them.
func (c Colors) dither(color Color, x, y int) Color {
	if c == FullColor || color == Default {
		return color
	}
	return Indexed(palette.Mix(c.match(color)).Pick(palette.Threshold(x, y)))
}

// A match is a [palette.Mix] with the one nearest entry in its spare high byte.
type match uint32

func (m match) nearest() uint8 { return uint8(m >> 24) }

// matches remembers the match for each colour of 6 bits a channel, at each indexed depth. It fills as colours are met.
var matches [3][1 << 18]atomic.Uint32

func (c Colors) match(color Color) match {
	slot := &matches[c-Colors256][color>>2&0x3f|color>>4&0xfc0|color>>6&0x3f000]
	found := ^match(slot.Load()) // inverted, as black may be all zeros
	if found == ^match(0) {
		found = c.findMatch(color&^0x030303 | color>>6&0x030303)
		slot.Store(uint32(^found))
	}
	return found
}

// findMatch tries each pair of nearby entries in quarter steps, since finer patterns look like dirt at the size of a cell.
func (c Colors) findMatch(color Color) match {
	var (
		want, labs = oklabOf(color), paletteLabs()
		entries    = c.candidates(color, want, make([]uint8, 0, 16))
		best       palette.Mix
		least      = float32(math.MaxFloat32)
	)
	for _, entry := range entries {
		if miss := want.distance(labs[entry]); miss < least {
			best, least = palette.NewMix(entry, entry, 0), miss
		}
	}
	nearest := best.Pick(0)
	// A pattern costs something, and more the more its two colours differ.
	patternCost, contrastCost := float32(0.03*0.03), float32(0.1)
	if c != Colors256 {
		patternCost, contrastCost = 0.05*0.05, 0.025
	}
	for i, first := range entries {
		for _, second := range entries[:i] {
			a, b := labs[first], labs[second]
			cost := patternCost + contrastCost*a.distance(b)
			for quarters := uint8(1); quarters < 4 && cost < least; quarters++ {
				if miss := want.distance(a.lerp(b, float32(quarters)/4)) + cost; miss < least {
					best, least = palette.NewMix(first, second, 64*quarters), miss
				}
			}
		}
	}
	return match(nearest)<<24 | match(best)&0xffffff
}

// candidates appends the entries worth trying for a colour: greys and, unless it is grey, those of its own hue.
func (c Colors) candidates(color Color, lab oklab, entries []uint8) []uint8 {
	// Among few colours, a pastel is better grey than speckled.
	greyChroma := float32(0.06)
	var hues []uint8
	switch c {
	case Colors8:
		entries, hues = append(entries, 0, 7), []uint8{1, 2, 3, 4, 5, 6}
	case Colors16:
		entries, hues = append(entries, 0, 8, 7, 15), []uint8{1, 2, 3, 4, 5, 6, 9, 10, 11, 12, 13, 14}
	default:
		// The first 16 of the 256 change with the theme, so they are not used.
		brightness := uint8(pixel.Luma(uint32(color)))
		step, level := uint8(min(max(int(brightness)-8, 0)/10, 22)), cubeBelow(brightness)
		entries = append(entries, 232+step, 233+step, 16+43*level, 16+43*(level+1))
		corner := 16 + 36*cubeBelow(uint8(color)) + 6*cubeBelow(uint8(color>>8)) + cubeBelow(uint8(color>>16))
		greyChroma = 0.025
		hues = []uint8{corner, corner + 1, corner + 6, corner + 7, corner + 36, corner + 37, corner + 42, corner + 43}
	}
	const sameHue = 0.65 // the cosine of the angle between them
	for _, entry := range hues {
		if other := paletteLabs()[entry]; lab.chroma() > greyChroma && lab.a*other.a+lab.b*other.b > sameHue*lab.chroma()*other.chroma() {
			entries = append(entries, entry)
		}
	}
	return entries
}

var cubeLevels = [6]uint8{0, 95, 135, 175, 215, 255}

// cubeBelow returns the first of the two neighbouring cube levels that enclose v.
func cubeBelow(v uint8) uint8 { return uint8(min(max(int(v)-55, 0)/40, 4)) }

// themeColors stands for the first 16 entries, which each theme sets as it likes: these lie among the common ones.
var themeColors = [16][3]uint8{
	{0, 0, 0}, {190, 10, 10}, {20, 180, 10}, {195, 170, 0}, {20, 60, 200}, {180, 25, 190}, {10, 180, 185}, {205, 205, 205},
	{112, 112, 112}, {250, 55, 55}, {65, 250, 55}, {255, 250, 45}, {85, 125, 255}, {245, 65, 250}, {50, 250, 250}, {255, 255, 255},
}

// paletteColor returns the RGB colour of an entry of the 256-colour palette.
func paletteColor(n uint8) Color {
	switch {
	case n < 16:
		return RGB(themeColors[n][0], themeColors[n][1], themeColors[n][2])
	case n < 232:
		n -= 16
		return RGB(cubeLevels[n/36], cubeLevels[n/6%6], cubeLevels[n%6])
	}
	level := 8 + 10*(n-232)
	return RGB(level, level, level)
}
