package kernel

import (
	"encoding/binary"
	"math"
	"unsafe"
)

// Mipmap describes the levels of a texture. Each has a border of one texel
// that repeats it, so that the four texels around any place lie in two pairs.
type Mipmap struct {
	// Start is the index of each level's first texel, border included.
	Start [16]int32
	// Width and Height are those of the first level.
	Width, Height int32
	LastLevel     int32
	// LastIndex is the greatest index whose pair, and the pair below it in any level, lie within the texels.
	LastIndex uint32
}

// Taps holds where each sample reads a texture.
type Taps struct {
	// Upper and Lower are the indices of two pairs of texels.
	Upper, Lower Words
	// Across and Down run from 0 to 127.
	Across, Down Words
}

// Size returns that of a level, without its border.
func (m *Mipmap) Size(level int32) (width, height int32) {
	return max(m.Width>>uint32(level), 1), max(m.Height>>uint32(level), 1)
}

// texelAt returns where a repeating coordinate lies along so many texels, in 1/128 of a texel from the centre of the border.
func texelAt(t float32, size int32) int32 { return int32((t-floor(t))*float32(size<<7) + 64.5) }

// textureTaps finds the taps of the first n samples in the nearest level. uv holds U/w, V/w and
// the footprint, and q holds 1/w. The texture repeats, and no tap lies outside it.
// area is how many texels cover the unit square of the mesh's coordinates.
// dither is added to the level first, in units of 2⁻²⁴.
//
//kernel:lanes
func textureTaps(out *Taps, uv *[3]Row, q *Row, dither *Words, m *Mipmap, area float32, n int) {
	for i := range n {
		w := 1 / q[i]
		nextStage()
		u, v := float32(uv[0][i]*w), float32(uv[1][i]*w)
		// A float's exponent is its logarithm, and a level is a factor of four in area.
		level := (int32(math.Float32bits(uv[2][i]*area*w*(w*w))+dither[i]) - 126<<23) >> 24
		level = min(max(level, 0), m.LastLevel&15)
		nextStage()
		out.set(i, m, level, u, v)
	}
}

// Magnified returns an area, in texels, below which a sample reads the first level with any dither up to the one given.
func Magnified(dither uint32) float32 { return math.Float32frombits(math.Float32bits(1.98) - dither) }

// magnifiedTaps is textureTaps for samples that all read the first level.
//
//kernel:lanes
func magnifiedTaps(out *Taps, uv *[3]Row, q *Row, m *Mipmap, n int) {
	for i := range n {
		w := 1 / q[i]
		nextStage()
		out.set(i, m, 0, float32(uv[0][i]*w), float32(uv[1][i]*w))
	}
}

// set finds the taps of sample i in a level.
func (t *Taps) set(i int, m *Mipmap, level int32, u, v float32) {
	width, height := m.Size(level)
	x, y, stride := texelAt(u, width), texelAt(v, height), width+2
	upper := min(uint32(m.Start[level]+y>>7*stride+x>>7), m.LastIndex)
	t.Upper[i], t.Lower[i] = upper, upper+uint32(stride)
	t.Across[i], t.Down[i] = uint32(x&127), uint32(y&127)
}

// UVTransform is how a map departs from plain repetition.
type UVTransform struct {
	U, V UVAxis
	// Nearest is 1 to show magnified texels as squares, and otherwise 0.
	Nearest float32
}

// UVAxis makes one coordinate of a map.
type UVAxis struct {
	// From multiplies (u, v, 1).
	From Vec
	// Mirror is 1 to mirror, and otherwise 0. The result is kept from Low to High.
	Mirror, Low, High float32
	// Texels is the texture's size.
	Texels float32
}

func (a *UVAxis) at(uv Vec, square bool) float32 {
	t := a.From.dot(uv)
	if a.Mirror > 0 {
		t = 1 - abs(t-2*floor(t*0.5)-1)
	}
	t = lesser(greater(t, a.Low), a.High)
	if square {
		t = (floor(t*a.Texels) + 0.5) / a.Texels
	}
	return t
}

// transformUVs turns the first n samples' coordinates into ones for TextureTaps.
//
//kernel:lanes
func transformUVs(out, uv *[3]Row, q *Row, by *UVTransform, area float32, n int) {
	for i := range n {
		w := 1 / q[i]
		at := Vec{uv[0][i] * w, uv[1][i] * w, 1}
		square := uv[2][i]*area*w*w*w < by.Nearest
		out[0][i], out[1][i], out[2][i] = by.U.at(at, square)*q[i], by.V.at(at, square)*q[i], uv[2][i]
	}
}

// filter blends the four texels of each of the first n taps, which TextureTaps found for these texels.
//
//kernel:twin
func filter(out *Words, texels []uint32, taps *Taps, n int) {
	const even, half, left = 0x00ff_00ff_00ff_00ff, 0x0040_0040_0040_0040, 1<<32 - 1
	blend := func(a, b, t uint64) uint64 { return (a<<7 + (b-a)*t + half) >> 7 & even }
	first := unsafe.Pointer(unsafe.SliceData(texels))
	for i := range out[:n] {
		upper := binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(first, 4*uintptr(taps.Upper[i])))[:])
		lower := binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(first, 4*uintptr(taps.Lower[i])))[:])
		if upper == lower && upper>>32 == upper&left {
			out[i] = uint32(upper)
			continue
		}
		down := uint64(taps.Down[i])
		redBlue, greenAlpha := blend(upper&even, lower&even, down), blend(upper>>8&even, lower>>8&even, down)
		color := blend(redBlue&left|greenAlpha<<32, redBlue>>32|greenAlpha&^left, uint64(taps.Across[i]))
		out[i] = uint32(color | color>>24)
	}
}
