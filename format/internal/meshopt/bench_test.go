package meshopt

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

// stream returns valid data for a layout, with random small deltas and the codes of a triangle strip.
func stream(l Layout) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	switch l.Mode {
	case Triangles:
		codes := append([]byte{0xe1, 0xf0}, bytes.Repeat([]byte{0x00, 0x12}, l.Count/6)...)
		return append(codes[:1+l.Count/3], make([]byte, 16)...)
	case Indices:
		return append(append([]byte{0xd1}, bytes.Repeat([]byte{4}, l.Count)...), 0, 0, 0, 0)
	}
	data := []byte{0xa0}
	for range l.Count / blockElements * l.ByteStride {
		data = append(data, 0xaa, 0xaa, 0xaa, 0xaa) // 16 groups of 4-bit deltas
		for range blockElements / groupElements {
			sentinels := 0
			for range 8 {
				high, low := random.IntN(16), random.IntN(16)
				data, sentinels = append(data, byte(high<<4|low)), sentinels+high/15+low/15
			}
			data = append(data, make([]byte, sentinels)...)
		}
	}
	return append(data, make([]byte, 32)...)
}

func BenchmarkDecode(b *testing.B) {
	for _, size := range []struct {
		name  string
		count int
	}{{"small", 3 << 8}, {"large", 3 << 19}} {
		for _, layout := range []Layout{
			{Triangles, None, size.count, 4}, {Indices, None, size.count, 4}, {Attributes, None, size.count, 16},
			{Attributes, Octahedral, size.count, 4}, {Attributes, Quaternion, size.count, 8},
			{Attributes, Exponential, size.count, 12}, {Attributes, Color, size.count, 4},
		} {
			b.Run(size.name+"/"+string(layout.Mode)+"/"+string(layout.Filter), func(b *testing.B) {
				data := stream(layout)
				b.SetBytes(int64(layout.Count * layout.ByteStride))
				for b.Loop() {
					if _, err := Decode(data, layout); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
