package ktx2

// A UASTC block is 128 bits. It parts its 16 texels into up to three subsets, each with two endpoint colours,
// and gives each texel a weight between them. In a dual-plane mode one channel has weights of its own.
// The first weight in each subset lacks its top bit, which is 0.

import (
	"math/bits"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/internal/pixel"
)

const (
	blockBytes = 16
	errorColor = 0xffff00ff // the specification's magenta, for an invalid block
)

func decodeUASTC(c canvas, data []byte) {
	table := modesByCode()
	parallel.Each(c.blocks.Y, func(y int) {
		var texels [16]uint32
		for x := range c.blocks.X {
			block := data[blockBytes*(y*c.blocks.X+x):]
			decodeBlock(&texels, table[block[0]&0x7f], blockBits{le.Uint64(block), le.Uint64(block[8:])})
			for row := range 4 {
				*c.row(x, y, row) = [4]uint32(texels[4*row:])
			}
		}
	})
}

type blockBits struct{ low, high uint64 }

// read takes from 0 to 32 bits.
func (b *blockBits) read(n uint) uint {
	value := b.low & (1<<n - 1)
	b.low, b.high = b.low>>n|b.high<<(64-n), b.high>>n
	return uint(value)
}

func decodeBlock(texels *[16]uint32, m *preparedMode, b blockBits) {
	if m == nil {
		grow.Fill(texels[:], errorColor)
		return
	}
	b.read(m.codeBits + m.hintBits)
	if m.channels == 0 {
		grow.Fill(texels[:], uint32(b.read(32)))
		return
	}
	partition := oneSubset
	if m.partitions != nil {
		choice := int(b.read(uint(bits.Len(uint(len(m.partitions))))))
		if choice >= len(m.partitions) {
			grow.Fill(texels[:], errorColor)
			return
		}
		partition = m.partitions[choice]
	}
	// second is the mask of the channel that has the second plane's weights.
	var second uint32
	switch {
	case m.dualPlane && m.channels == 2:
		second = 0xff << 24
	case m.dualPlane:
		second = 0xff << (8 * b.read(2))
	}
	endpoints, begun := m.readEndpoints(&b), uint(0)
	for i := range texels {
		subset := partition[i] & 3
		n := m.weightBits - 1 + begun>>subset&1
		begun |= 1 << subset
		texels[i] = interpolate(&endpoints[subset], m.weights[b.read(n)])
		if m.dualPlane {
			texels[i] = texels[i]&^second | interpolate(&endpoints[subset], m.weights[b.read(n)])&second
		}
	}
}

// readEndpoints returns the low and high colour of each subset, with 16 bits for each channel.
// Their digits come first, packed five trits in 8 bits or three quints in 7.
func (m *preparedMode) readEndpoints(b *blockBits) (endpoints [4][2]uint64) {
	var digits [18]uint
	count := 2 * m.channels * m.subsets
	for i := 0; m.radix > 1 && i < count; {
		group, combinations := 0, uint(1)
		for ; i+group < count && combinations*m.radix <= 256; group++ {
			combinations *= m.radix
		}
		packed := uint8(b.read(uint(bits.Len(combinations - 1))))
		for end := i + group; i < end; i++ {
			digits[i], packed = uint(packed%uint8(m.radix)), packed/uint8(m.radix)
		}
	}
	i := 0
	for subset := range m.subsets {
		var colors [2]uint32
		for channel := range m.channels {
			for end := range colors {
				colors[end] |= uint32(m.endpoints[uint8(digits[i]<<m.endpointBits|b.read(m.endpointBits))]) << (8 * channel)
				i++
			}
		}
		for end, color := range colors {
			switch m.channels {
			case 2:
				color = color&0xff*0x010101 | color>>8<<24
			case 3:
				color |= 0xff << 24
			}
			endpoints[subset][end] = pixel.Spread(color)
		}
	}
	return endpoints
}

// interpolate mixes by a weight from 0 to 64. The specification widens each endpoint to 16 bits first, which multiplies it by 257,
// and keeps the top byte of the result. With s the weighted sum of the bytes, that is (257s + 32) >> 14, or (s + (s + 32) >> 8) >> 6.
func interpolate(ends *[2]uint64, weight uint8) uint32 {
	const ones, bytes = 0x0001_0001_0001_0001, 0x00ff_00ff_00ff_00ff
	sum := ends[0]*uint64(64-weight) + ends[1]*uint64(weight)
	mixed := (sum + (sum+32*ones)>>8&bytes) >> 6 & bytes
	return uint32(mixed | mixed>>24)
}
