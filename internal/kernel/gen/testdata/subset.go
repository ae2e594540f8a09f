package kernel

// These kernels use all that the compiler accepts. TestAcceptedKernelsAgreeWithGo runs them beside their Go.

import "math"

type row = [128]float32

//kernel:lanes exact
func initialisedVariable(out, in []float32, n int) {
	var gain float32 = 2
	var (
		a, b float32 = 3, 4
		c    float32
	)
	for i := range n {
		out[i] = in[i]*gain + a/b - c
	}
}

//kernel:lanes exact
func reversedRows(out, in *[3]row, n int) {
	for i := range n {
		for k := range 3 {
			out[k][i] = in[2-k][i] + in[(k*5+1)%3][i] - in[k/2][i] + in[-k&1<<1][i]
		}
	}
}

//kernel:lanes exact
func breaks(out []float32, in *[4]row, n int) {
	for i := range n {
		var sum float32
		for k := 0; k < 4; k++ {
			if in[k][i] > 0.8 {
				break
			}
			if in[k][i] < 0.2 {
				continue
			}
			sum += in[k][i]
			for j := range 9 {
				if j == 2 {
					break
				}
				sum++
			}
		}
		out[i] = sum
	}
}

//kernel:lanes exact
func branches(out, other, in []float32, n int) {
	for i := range n {
		x := in[i]
		if x < 0.1 {
			continue
		} else if y := x - 0.5; y < 0 {
			other[i], x = y, -x
		} else if y > 0.4 || store(other, i, y) && y > 0.2 {
			x--
		} else {
			continue
		}
		out[i] = x + other[i]
	}
}

func store(to []float32, i int, x float32) bool {
	if x < 0.05 {
		return false
	}
	to[i] = x
	return true
}

type pair struct {
	Vec
	weights [2]float32
	set     bool
}

func (p *pair) bump(by float32) (before float32, changed bool) {
	before = p.X
	for k, w := range p.weights {
		if w > by {
			p.X, p.weights[1-k] = p.X+w, 0
			return before, true
		}
	}
	p.set = !p.set
	return
}

//kernel:lanes exact
func compounds(out *[4]row, in *[3]row, uniform *pair, n int) {
	for i := range n {
		p := pair{weights: [2]float32{1: in[1][i], 0: in[2][i]}, Vec: Vec{Y: 7}}
		copied, pointer := *uniform, &p
		a, changed := pointer.bump(in[0][i])
		b, _ := copied.bump(in[1][i])
		a, b = b, a
		if changed == copied.set != p.set {
			a += p.add(copied.Vec).X
		}
		out[0][i], out[1][i], out[2][i], out[3][i] = a, b+p.Y, p.weights[0]-p.weights[1], (&Vec{X: b}).X+copied.X
	}
}

func flag(set bool, bit uint32) uint32 {
	if set {
		return 1 << bit
	}
	return 0
}

//kernel:lanes exact
func integers(out *[8][128]uint32, us, vs []uint32, n int) {
	for i := range n {
		u, v := us[i], vs[i]
		s, t := int32(u), int32(v)
		out[0][i] = u + v ^ u*v - ^v&^u | -v
		out[1][i] = u<<v ^ u>>v ^ uint32(s>>v)
		out[2][i] = u<<3 ^ u>>31 ^ uint32(s>>7) ^ u*8 ^ u/16 ^ u%4
		out[3][i] = min(u, v, 30) + max(u, v)*3 + uint32(min(s, t)*5+max(s, t, -2)*7)
		out[4][i] = flag(u < v, 0) | flag(u <= v, 1) | flag(u > v, 2) | flag(u >= v, 3) | flag(u == v, 4) | flag(u != v, 5)
		out[5][i] = flag(s < t, 0) | flag(s <= t, 1) | flag(s > t, 2) | flag(s >= t, 3) | flag(uint8(u) < uint8(v), 4)
		out[6][i] = uint32(uint8(u)) + uint32(uint16(t)) + uint32(int(s)) + math.Float32bits(float32(s))
		for k := range 3 {
			out[7][i] += u<<(20*k) + uint32(s>>(20*k))
		}
	}
}

//kernel:lanes exact
func floats(out *[8]row, flags []uint32, xs, ys []float32, n int) {
	for i := range n {
		x, y := xs[i], ys[i]
		out[0][i], out[1][i] = lesser(x, y), greater(x, y)
		out[2][i], out[3][i] = lesser(x*y, 0), greater(x*y, 0)
		out[4][i], out[5][i] = saturate(x/y), sqrt(x)+floor(y)
		out[6][i], out[7][i] = abs(x)-float32(x*-y), float32(int32(x*100))
		flags[i] = flag(x < y, 0) | flag(x <= y, 1) | flag(x > y, 2) | flag(x >= y, 3) | flag(x == y, 4) | flag(x != y, 5)
	}
}

//kernel:lanes
func fusedProducts(out *[4]row, xs, ys []float32, by float32, n int) {
	for i := range n {
		x, y := xs[i], ys[i]
		out[0][i], out[1][i], out[2][i], out[3][i] = x*y+by, x*by-y, x-y*y, exp(x)+log2(abs(y)+1)
	}
}

type grid struct {
	Values []float32
	Next   *Vec
	Stride int
	Shift  uint8
	Flip   bool
}

//kernel:lanes exact
func offsets(out []float32, in *grid, rows *[5]row, first int, step *int, scale float32, bias int32, on bool, n int) {
	for i := range n {
		x := in.Values[i+first] + in.Values[2*in.Stride+i+1] - in.Values[first+4-in.Stride] + rows[first][i] + in.Values[len(in.Values)-1]
		if on != in.Flip && in.Values[i+*step] > 0.3 {
			x = float32(x*scale) + in.Next.Y
		}
		out[i+1] = x + float32(i+first) + float32(int32(i)+bias<<in.Shift)
	}
}

var squares = [5]float32{0, 1, 4, 9, 16}

//kernel:lanes exact
func gathers(out *[3]row, index []uint32, table []float32, points []Vec, small *[16]float32, wide *[2][256]float32, n int) {
	for i := range n {
		k := index[i]
		out[0][i] = small[k&15] + wide[k&1][uint8(k>>1)] + points[i].Z
		if k < uint32(len(table)) {
			out[1][i] = table[int(k)] + points[k].Y
		}
		if k < 5 {
			out[2][i] = squares[k]
		}
	}
}

//kernel:lanes exact
func compaction(kept []float32, numbers []int32, in []float32, first, n int) (int, int) {
	count, large := first, 0
	for i := range n {
		if in[i] > 0.9 {
			large++
		}
		if in[i] < 0.4 {
			continue
		}
		kept[count], numbers[count] = in[i], int32(i)
		count++
	}
	return count, large
}

//kernel:lanes exact
func reductions(xs, ys []float32, words []uint32, n int) (least Vec, most float32, bits [2]uint32) {
	least, most, bits[1] = Vec{9, 9, 5}, -9, 1
	for i := range n {
		least.X, least.Y = lesser(xs[i], least.X), lesser(ys[i], least.Y)
		if ys[i] > 0.5 {
			most = greater(ys[i], greater(xs[i], most))
			bits[0] |= words[i]
		}
		bits[1] = max(bits[1], words[i])
	}
	return least, most, bits
}

//kernel:lanes exact
func innerLoops(out *[3]row, list []uint32, points []Vec, count, n int) {
	for i := range n {
		a, b, p := out[0][i], out[1][i], Vec{}
		for j, k := range list {
			point := &points[k&3]
			if k > 2 || a > point.Z+9 {
				continue
			}
			a, b = b, a
			p.X = greater(points[j].Y, p.X) + point.X
		}
		for j := range count - 1 {
			point := &points[list[j]%4]
			for range count {
				out[2][i] += point.Y
				b--
			}
			if j := list[j]; j < 4 {
				p.Y += points[j].Z
			}
		}
		out[0][i], out[1][i] = a+p.X+out[2][i], b+p.Y
	}
}

//kernel:lanes exact
func pipelined(out *[2]row, xs, ys []float32, n int) {
	for i := range n {
		x := xs[i]
		large := x > 0.5
		nextStage()
		root := sqrt(x)
		nextStage()
		out[0][i] = root + ys[i]
		nextStage()
		if large {
			out[1][i] = out[0][i] - x
		}
	}
}

// spills keeps more values and masks alive than any CPU has registers.
//
//kernel:lanes exact
func spills(out []float32, in *[40]row, weights *[40]float32, n int) {
	for i := range n {
		var (
			values [40]float32
			large  [40]bool
			sum    float32
		)
		for k := range values {
			values[k] = in[k][i] + weights[k]
			large[k] = values[k] > 1
		}
		for k, x := range values {
			if large[39-k] {
				sum += x / values[39-k]
			}
		}
		out[i] = sum
	}
}
