package framebuffer

import "math/bits"

// dda is a digital differential analyser. It goes from one integer to another in run equal steps. It is exact for any
// two ints, and can start at any step, so clipping never moves a pixel.
type dda struct {
	from, sign int
	rise, run  uint64
	// bias, from 0 to run−1, is how far between two values the line starts. It sets the rounding.
	bias uint64
}

func newDDA(from, to int, run uint64) dda {
	r := dda{from: from, sign: 1, rise: distance(from, to), run: max(run, 1)}
	if to < from {
		r.sign = -1
	}
	return r
}

// at returns the value after the given number of steps, and by how many run-ths the true line has passed it.
func (r *dda) at(step uint64) (value int, rest uint64) {
	hi, lo := bits.Mul64(step, r.rise)
	lo, carry := bits.Add64(lo, r.bias, 0)
	whole, rest := bits.Div64(hi+carry, lo, r.run)
	return r.from + r.sign*int(whole), rest
}

// carry adds part/run to the fraction rest/run, and reports with 1 or 0 whether that made a whole.
func (r *dda) carry(rest, part uint64) (uint64, int) {
	rest, short := bits.Sub64(rest, r.run-part, 0)
	return rest + r.run&-short, int(1 - short)
}

// distance returns |a − b|, which may not fit an int.
func distance(a, b int) uint64 { return uint64(max(a, b)) - uint64(min(a, b)) }
