package framebuffer

import (
	"image"
	"image/color"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"example.com/termrast/internal/pixel"
)

// The naive shapes below ask of each pixel, in unbounded integers, how much of it they cover.

func diff(a, b int) *big.Int { return new(big.Int).Sub(big.NewInt(int64(a)), big.NewInt(int64(b))) }

// cross is positive where p lies clockwise of the way from a to b, as the screen shows it.
func cross(a, b, p image.Point) *big.Int {
	u, v := diff(b.X, a.X), diff(b.Y, a.Y)
	return u.Sub(u.Mul(u, diff(p.Y, a.Y)), v.Mul(v, diff(p.X, a.X)))
}

// offset returns how far p has passed the line on its shorter axis, in the
// direction that the line leans, or nil if p is beyond its ends.
func offset(a, b, p image.Point) *big.Rat {
	if diff(a.Y, b.Y).CmpAbs(diff(a.X, b.X)) > 0 {
		a, b, p = image.Pt(a.Y, a.X), image.Pt(b.Y, b.X), image.Pt(p.Y, p.X)
	}
	if b.X < a.X {
		a, b = b, a
	}
	if p.X < a.X || p.X > b.X {
		return nil
	}
	if a == b {
		return new(big.Rat).SetInt(diff(p.Y, a.Y))
	}
	off := new(big.Rat).SetFrac(cross(a, b, p), diff(b.X, a.X))
	if b.Y < a.Y {
		off.Neg(off)
	}
	return off
}

func onLine(a, b, p image.Point) bool {
	off := offset(a, b, p)
	return off != nil && off.Cmp(big.NewRat(-1, 2)) > 0 && off.Cmp(big.NewRat(1, 2)) <= 0
}

func inTriangle(a, b, c, p image.Point) bool {
	if cross(a, b, c).Sign() < 0 {
		a, b = b, a
	}
	within := func(from, to image.Point) bool {
		side, topOrLeft := cross(from, to, p).Sign(), to.Y < from.Y || to.Y == from.Y && to.X > from.X
		return side > 0 || side == 0 && topOrLeft
	}
	return within(a, b) && within(b, c) && within(c, a)
}

func coverage(shape Shape, p image.Point) float64 {
	var covered bool
	switch s := shape.(type) {
	case Span:
		covered = p.Y == s.Y && s.Left <= p.X && p.X < s.Right
	case Line:
		covered = onLine(s.From, s.To, p)
	case WireTriangle:
		covered = onLine(s.A, s.B, p) || onLine(s.B, s.C, p) || onLine(s.C, s.A, p)
	case Triangle:
		covered = inTriangle(s.A, s.B, s.C, p)
	case SmoothLine:
		if off := offset(s.From, s.To, p); off != nil {
			f, _ := off.Float64()
			return max(0, 1-math.Abs(f))
		}
	}
	if covered {
		return 1
	}
	return 0
}

// corners returns three points in, near or very far from a small buffer. Far
// ones often lie opposite each other, so that the line between them is seen.
func corners(rng *rand.Rand) (a, b, c image.Point) {
	near := func() image.Point { return image.Pt(rng.IntN(24)-6, rng.IntN(24)-6) }
	coordinate := func(shift int) int {
		if rng.IntN(6) == 0 {
			return math.MaxInt ^ -rng.IntN(2)
		}
		return int(rng.Uint64()) >> shift
	}
	far := func() image.Point {
		shift := rng.IntN(2) * rng.IntN(60)
		return image.Pt(coordinate(shift), coordinate(shift))
	}
	switch p := far(); rng.IntN(5) {
	case 0:
		return p, near().Sub(p), near()
	case 1:
		return near(), p, far()
	case 2:
		return p, image.Pt(^p.X, ^p.Y), far()
	}
	return near(), near(), near()
}

func TestShapesEqualNaiveOnes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	ground := color.RGBA{10, 90, 40, 100}
	for range 1500 {
		a, b, c := corners(rng)
		ink := color.NRGBA{250, 20, 130, []uint8{255, 128}[rng.IntN(2)]}
		dst := New(rng.IntN(13), rng.IntN(13))
		for _, shape := range []Shape{
			Span{c.Y, a.X, b.X, ink}, Line{a, b, ink}, SmoothLine{a, b, ink}, Triangle{a, b, c, ink}, WireTriangle{a, b, c, ink},
		} {
			dst.Clear(ground)
			dst.Draw(shape)
			for i := range dst.Words() {
				p := image.Pt(i%dst.Width(), i/dst.Width())
				alpha := coverage(shape, p) * float64(ink.A) / 255
				got := dst.RGBAAt(p.X, p.Y)
				for _, ch := range [][3]uint8{{got.R, ink.R, ground.R}, {got.G, ink.G, ground.G}, {got.B, ink.B, ground.B}, {got.A, 255, ground.A}} {
					if want := float64(ch[1])*alpha + float64(ch[2])*(1-alpha); math.Abs(float64(ch[0])-want) > 1.5 {
						t.Fatalf("%T%v in %v: pixel %v is %v, want alpha %.3f over %v", shape, shape, dst.Rect, p, got, alpha, ground)
					}
				}
			}
		}
	}
}

func TestTrianglesTileWithNoGapOrOverlap(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	ink := color.NRGBA{A: 100}
	for range 100 {
		var grid [8][8]image.Point
		for y := range grid {
			for x := range grid[y] {
				grid[y][x] = image.Pt(10*x+rng.IntN(5)-12, 10*y+rng.IntN(5)-12)
			}
		}
		dst := New(45, 45)
		for y := range len(grid) - 1 {
			for x := range len(grid) - 1 {
				dst.Draw(Triangle{grid[y][x], grid[y][x+1], grid[y+1][x], ink}, Triangle{grid[y+1][x+1], grid[y][x+1], grid[y+1][x], ink})
			}
		}
		for i, pixel := range dst.Words() {
			if pixel>>24 != uint32(ink.A) {
				t.Fatalf("pixel %d has alpha %d, want %d", i, pixel>>24, ink.A)
			}
		}
	}
}

func TestFadedRoundsEveryChannelToNearest(t *testing.T) {
	for i := range 1 << 16 {
		v, alpha := uint8(i), uint32(i>>8)
		scaled := func(c uint8) uint8 { return uint8(math.Round(float64(c) * float64(alpha) / 255)) }
		got := faded(pixel.Word(color.RGBA{v, ^v, v + 77, v * 3}), alpha)
		if want := pixel.Word(color.RGBA{scaled(v), scaled(^v), scaled(v + 77), scaled(v * 3)}); got != want {
			t.Fatalf("%d faded by %d is %08x, want %08x", v, alpha, got, want)
		}
	}
}

func TestBlendTouchesOnlyItsPixel(t *testing.T) {
	dst := New(2, 2)
	dst.Clear(color.White)
	for _, p := range []image.Point{{1, 0}, {2, 0}, {-1, 1}, {0, 2}} {
		dst.Blend(p.X, p.Y, color.NRGBA{R: 255, A: 51})
	}
	if got, want := [4]uint32(dst.Words()), [4]uint32{0xffffffff, 0xffccccff, 0xffffffff, 0xffffffff}; got != want {
		t.Errorf("got %08x, want %08x", got, want)
	}
}
