package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

// Each triangle here is one vertex three times, so it is dropped if that has an outcode.
func TestOutcodesAgreeWithSnapping(t *testing.T) {
	var fromGo []uint64
	onEachLevel(t, func(t *testing.T) {
		random, dropped := rand.New(rand.NewPCG(4, 4)), 0
		number := func(scale float64) float32 { return float32(random.NormFloat64() * scale) }
		for round := range 600 {
			// The cluster lies far from its mesh's origin in some rounds, where rounding moves a vertex by several subpixels.
			far := []float64{0, 1, 300}[round%3]
			center, window := Vec{number(far), number(far), number(far)}, Window{Left: -90 * Subpixels, Top: 40 * Subpixels, Width: 8, Height: 8}
			through := func(scale float64, value float32) Linear {
				f := Linear{number(scale), number(scale), number(scale), 0}
				f.Offset = value - f.At(center.X, center.Y, center.Z)
				return f
			}
			view := View{Distance: through(1, 2), Projection: Projection{Perspective: float32(round % 2), Ortho: float32(1 - round%2)}}
			w := view.Projection.W(2)
			view.X, view.Y = through(3e4, (window.Left+3*Subpixels)*w), through(3e4, (window.Top+5*Subpixels)*w)

			const count, half = 64, 1e-4
			var (
				words     [4*count + SpareWords]uint32
				positions [3*count + Widest]float32
				vertices  Vertices
				planes    = Candidates{Samples: [MaxCandidates]uint32{3 | 5<<8}}
			)
			for axis, at := range []float32{center.X, center.Y, center.Z} {
				planes.Center[axis][0], planes.Half[axis][0] = at, half+1e-6*abs(at)
				for i := range count {
					positions[axis*count+i] = at + half*(2*random.Float32()-1)
					words[axis*count+i], words[3*count+i] = math.Float32bits(positions[axis*count+i]), uint32(i)*0x010101
				}
			}
			Project(&vertices, positions[:], count, &view, &window, count)
			FindRayPlanes(&planes, &view, &window, 0.55, 1)
			bits, _ := CullByOutcodes(words[:4*count], nil, &planes, 0, count)
			if Using == Go {
				fromGo = append(fromGo, bits)
			} else if bits != fromGo[round] {
				t.Fatalf("round %d drops %b, and Go %b", round, bits, fromGo[round])
			}
			for i := range count {
				x, y, out := vertices.X[i]-3*Subpixels, vertices.Y[i]-5*Subpixels, bits>>i&1 != 0
				if out && x == 0 && y == 0 || !out && far == 0 && max(x, -x, y, -y) > 1 {
					t.Fatalf("round %d: a vertex that snaps to %d, %d from the sample is dropped: %v", round, x, y, out)
				}
				dropped += int(bits >> i & 1)
			}
		}
		if dropped == 0 {
			t.Error("nothing is dropped")
		}
	})
}
