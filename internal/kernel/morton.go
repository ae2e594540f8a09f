package kernel

// Grid is a cube of cells.
type Grid struct {
	Origin Vec
	// Scale is the number of cells in a unit of length.
	Scale float32
}

// MortonBits is the most bits that a Morton code has for each axis.
const MortonBits = 10

// spreadBits puts two zeros after each of the low MortonBits bits.
func spreadBits(x uint32) uint32 {
	x = (x | x<<16) & 0x030000ff
	x = (x | x<<8) & 0x0300f00f
	x = (x | x<<4) & 0x030c30c3
	return (x | x<<2) & 0x09249249
}

// mortonCodes sets the Morton codes of the first n points' cells, in a grid of so many a side. Those outside it get
// the nearest cell, and the bits of outside.
//
//kernel:lanes exact
func mortonCodes(out *[MaxGathered]uint32, points *Columns, grid *Grid, side float32, outside uint32, n int) {
	for i := range n {
		var code, marks uint32
		for axis, origin := range [3]float32{grid.Origin.X, grid.Origin.Y, grid.Origin.Z} {
			at := float32((points[axis][i] - origin) * grid.Scale)
			code = code<<1 | spreadBits(uint32(int32(lesser(greater(at, 0), lesser(greater(side-1, 0), 1<<MortonBits-1)))))
			marks |= bitIf(at < 0 || at >= side, outside)
		}
		out[i] = code | marks
	}
}

// boxCenters sets the first corner of each of n triangles to the centre of the box around it.
//
//kernel:lanes exact
func boxCenters(corners *[3]Columns, n int) {
	for i := range n {
		for axis := range 3 {
			a, b, c := corners[0][axis][i], corners[1][axis][i], corners[2][axis][i]
			corners[0][axis][i] = float32(lesser(a, lesser(b, c))*0.5) + float32(greater(a, greater(b, c))*0.5)
		}
	}
}

// BucketBits is how many of a Morton code's leading bits name its bucket.
const BucketBits = 12

// findRuns takes n codes after a first, and counts those whose bucket differs from that of the one before. It lists the place of
// each, counted from first, above its bucket.
//
//kernel:lanes exact
func findRuns(starts *[MaxGathered + Widest]uint32, codes *[1 + MaxGathered]uint32, first uint32, n int) int {
	const shift = 3*MortonBits - BucketBits
	count := 0
	for i := range n {
		if bucket := codes[i+1] >> shift; bucket != codes[i]>>shift {
			starts[count] = (first+uint32(i))<<BucketBits | bucket
			count++
		}
	}
	return count
}

// MortonKeys holds items and their codes.
type MortonKeys struct{ Codes, Items []uint32 }

// bitsOfCodes returns the bits that any of the first n codes has, and those that all have.
//
//kernel:lanes exact
func bitsOfCodes(codes []uint32, n int) (uint32, uint32) {
	some, all := uint32(0), ^uint32(0)
	for i := range n {
		some, all = codes[i]|some, codes[i]&all
	}
	return some, all
}

// splitKeys copies the first n keys, in order, to high if their code has a bit, and otherwise to low. It counts both.
//
//kernel:lanes exact
func splitKeys(low, high, keys *MortonKeys, bit uint32, n int) (int, int) {
	lows, highs := 0, 0
	for i := range n {
		code, item := keys.Codes[i], keys.Items[i]
		if code&bit == 0 {
			low.Codes[lows], low.Items[lows] = code, item
			lows++
		} else {
			high.Codes[highs], high.Items[highs] = code, item
			highs++
		}
	}
	return lows, highs
}
