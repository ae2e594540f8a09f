package kernel

import "example.com/termrast/internal/srgb"

// A blended fragment is one word: the sRGB code of the light that it adds, which is premultiplied
// in linear light, and its alpha.

// listFragments packs the colours of the first n samples as fragments. It lists those
// that change anything, each beside the index of its sample, and returns how many they are.
//
//kernel:lanes
func listFragments(fragments, samples *Words, b *Blocks, c *Colors, n int) int {
	count := 0
	for i := range n {
		if alpha := saturate(c[3][i]); alpha >= 0.5/255 && b.ID[i] != 0 {
			fragments[count], samples[count] = encodeRGB(colorAt(c, i).scale(alpha), level(alpha)<<24), uint32(i)
			count++
		}
	}
	return count
}

// blendOver blends the colours of the first n samples over what they show, in linear light.
//
//kernel:lanes
func blendOver(b *Blocks, c *Colors, n int) {
	for i := range n {
		under, alpha := b.Color[i], saturate(c[3][i])
		behind := fraction(under >> 24)
		straight := 1 / (255*behind + 1e-9)
		shown := Vec{
			decode(level(float32(int32(under&255)) * straight)),
			decode(level(float32(int32(under>>8&255)) * straight)),
			decode(level(float32(int32(under>>16&255)) * straight)),
		}
		cover := alpha + behind*(1-alpha)
		shown = shown.add(colorAt(c, i).sub(shown).scale(alpha / cover))
		result := scaleRGB(encodeRGB(shown, 0), uint32(int32(cover*256+0.5))) | level(cover)<<24
		if alpha < 0.5/255 {
			result = under
		}
		b.put(i, result)
	}
}

// Composite is the sum of fragments at one sample, in linear light. The zero value is none.
type Composite struct{ red, green, blue, alpha float32 }

// Under returns the sum with one more fragment in front.
func (c Composite) Under(fragment uint32) Composite {
	through := 1 - float32(fragment>>24)*(1.0/255)
	return Composite{
		srgb.Decode(uint8(fragment)) + c.red*through, srgb.Decode(uint8(fragment>>8)) + c.green*through,
		srgb.Decode(uint8(fragment>>16)) + c.blue*through, 1 - (1-c.alpha)*through,
	}
}

// Set gives sample i the sum's colour and alpha, or an alpha of 1.
func (c Composite) Set(colors *Colors, i int, opaque bool) {
	straight := 1 / c.alpha
	if opaque {
		c.alpha = 1
	}
	colors[0][i], colors[1][i], colors[2][i], colors[3][i] = c.red*straight, c.green*straight, c.blue*straight, c.alpha
}
