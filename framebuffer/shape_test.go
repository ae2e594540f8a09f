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

func inPolygon(points []image.Point, p image.Point) bool {
	winding := 0
	for i, from := range points {
		to := points[(i+1)%len(points)]
		if upper, lower := byHeight(from, to); upper.Y <= p.Y && p.Y < lower.Y && cross(upper, lower, p).Sign() <= 0 {
			winding += diff(to.Y, from.Y).Sign()
		}
	}
	return winding != 0
}

func inRectangle(r Rectangle, p image.Point) bool {
	border := big.NewInt(int64(r.Outline))
	return p.In(r.Rect) && (r.Outline == 0 || diff(p.X, r.Rect.Min.X).Cmp(border) < 0 || diff(p.Y, r.Rect.Min.Y).Cmp(border) < 0 ||
		diff(r.Rect.Max.X, p.X).Cmp(border) <= 0 || diff(r.Rect.Max.Y, p.Y).Cmp(border) <= 0)
}

// toSegment returns the distance from p to the nearest point between a and b.
func toSegment(a, b, p image.Point) float64 {
	dot := func(origin, u, v image.Point) *big.Int {
		x, y := diff(u.X, origin.X), diff(u.Y, origin.Y)
		return x.Add(x.Mul(x, diff(v.X, origin.X)), y.Mul(y, diff(v.Y, origin.Y)))
	}
	float := func(n *big.Int) float64 {
		f, _ := n.Float64()
		return f
	}
	if dot(a, b, p).Sign() <= 0 || dot(b, a, p).Sign() <= 0 {
		return math.Sqrt(min(float(dot(a, p, p)), float(dot(b, p, p))))
	}
	return math.Abs(float(cross(a, b, p))) / math.Sqrt(float(dot(a, b, b)))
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
	case Polygon:
		covered = inPolygon(s.Points, p)
	case Rectangle:
		covered = inRectangle(s, p)
	case WideLine:
		return discCoverage(s.Width/2, toSegment(s.From, s.To, p))
	case Circle:
		d := toSegment(s.Center, s.Center, p)
		if s.Outline > 0 {
			return discCoverage(s.Radius, d) - discCoverage(s.Radius-s.Outline, d)
		}
		return discCoverage(s.Radius, d)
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
	for range 800 {
		a, b, c := corners(rng)
		ink := color.NRGBA{250, 20, 130, []uint8{255, 128}[rng.IntN(2)]}
		d, e, _ := corners(rng)
		// Half of the shapes go into a sub-image, and must leave the rest of the picture alone.
		picture := New(rng.IntN(13), rng.IntN(13))
		dst := picture
		if rng.IntN(2) == 0 {
			dst = &Buffer{RGBA: *picture.SubImage(image.Rect(rng.IntN(5), rng.IntN(5), 5+rng.IntN(8), 5+rng.IntN(8))).(*image.RGBA)}
		}
		size, outline := 12*rng.Float64()*rng.Float64(), rng.IntN(2)*rng.IntN(5)
		for _, shape := range []Shape{
			Span{c.Y, a.X, b.X, ink}, Line{a, b, ink}, SmoothLine{a, b, ink}, Triangle{a, b, c, ink}, WireTriangle{a, b, c, ink},
			Rectangle{image.Rect(a.X, a.Y, b.X, b.Y), ink, outline}, Polygon{[]image.Point{a, b, c, d, e}, ink},
			WideLine{a, b, size, ink}, Circle{c, size, ink, float64(outline) / 2},
		} {
			picture.Clear(ground)
			dst.Draw(shape)
			for i := range picture.Words() {
				p, alpha := image.Pt(i%picture.Width(), i/picture.Width()), 0.0
				if p.In(dst.Rect) {
					alpha = coverage(shape, p) * float64(ink.A) / 255
				}
				got := picture.RGBAAt(p.X, p.Y)
				for _, ch := range [][3]uint8{{got.R, ink.R, ground.R}, {got.G, ink.G, ground.G},
					{got.B, ink.B, ground.B}, {got.A, 255, ground.A}} {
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

func TestRoundShapesHaveTheirArea(t *testing.T) {
	ink := color.NRGBA{A: 255}
	for shape, want := range map[Shape]float64{
		Circle{image.Pt(30, 30), 20, ink, 0}:                   math.Pi * 400,
		Circle{image.Pt(30, 30), 20, ink, 3}:                   math.Pi * (400 - 289),
		WideLine{image.Pt(10, 10), image.Pt(40, 50), 6, ink}:   50*6 + math.Pi*9,
		WideLine{image.Pt(5, 10), image.Pt(55, 10), 0.25, ink}: 51 * 0.25,
	} {
		dst, area := New(60, 60), 0.0
		dst.Draw(shape)
		for _, word := range dst.Words() {
			area += float64(word>>24) / 255
		}
		if math.Abs(area/want-1) > 0.01 {
			t.Errorf("%T%v covers %.1f pixels, want %.1f", shape, shape, area, want)
		}
	}
}

func TestSubStaysInsideItsParent(t *testing.T) {
	for _, area := range []image.Rectangle{image.Rect(2, 1, 5, 3), image.Rect(0, 0, 6, 2), image.Rect(4, 3, 9, 9)} {
		picture := New(6, 5)
		picture.Sub(area).Clear(color.White)
		picture.Sub(area).Blend(0, 0, color.NRGBA{R: 255, A: 255})
		for _, sub := range []*Buffer{picture.Sub(area), {RGBA: *picture.SubImage(area).(*image.RGBA)}} {
			if words := sub.Packed().Words(); len(words) != sub.Width()*sub.Height() || words[0] != 0xff0000ff ||
				words[len(words)-1] != 0xffffffff {
				t.Errorf("%v packs as %08x", area, words)
			}
			sub.Resize(5, 5)
			sub.Clear(color.Black)
		}
		for i, word := range picture.Words() {
			if p := image.Pt(i%6, i/6); (word&0xff == 0xff) != p.In(area) || (word != 0) != p.In(area) {
				t.Errorf("with %v, pixel %v is %08x", area, p, word)
			}
		}
	}
}
