package laz

import "math"

// residualModel codes the difference between an integer and its prediction. First comes k, the difference's length
// in bits, in one of several contexts. Then come its top 8 bits, in a model for each k, and the rest as they are.
type residualModel struct {
	lengths [22]symbolModel
	tops    [32]symbolModel
	small   bitModel
	// k is the length of the last difference, which is the context for others.
	k uint32
}

// residual reads the difference between integers of a width in bits. Sums wrap around at that width.
func (d *decoder) residual(m *residualModel, width, context uint32) int32 {
	k := d.symbol(&m.lengths[context], width+1)
	m.k = k
	switch k {
	case 0:
		return int32(d.bit(&m.small))
	case 32:
		return math.MinInt32
	}
	code := d.symbol(&m.tops[k], 1<<min(k, 8))
	if k > 8 {
		code = code<<(k-8) | d.bits(k-8)
	}
	// The upper half of the codes stand for 2^(k−1)+1 to 2^k, and the lower half for −(2^k−1) to −2^(k−1).
	isLower := code>>(k-1)&1 - 1
	return int32(code + 1 - isLower&(1<<k))
}

// streamingMedian estimates the median of recent values from five that it keeps in order. The zero value is ready.
type streamingMedian struct {
	values [5]int32
	// dropLeast says which end gives way to the next value.
	dropLeast bool
}

func (m *streamingMedian) median() int32 { return m.values[2] }

func (m *streamingMedian) add(x int32) {
	a, b, c, d := m.values[0], m.values[1], m.values[2], m.values[3]
	if m.dropLeast {
		m.dropLeast = x > c
		a, b, c, d = b, c, d, m.values[4]
	} else {
		m.dropLeast = x >= c
	}
	m.values[0], m.values[1], m.values[2] = min(a, x), max(a, min(b, x)), max(b, min(c, x))
	m.values[3], m.values[4] = max(c, min(d, x)), max(d, x)
}

// coordinateModel codes x and y against the median of recent steps, and z against an earlier z.
type coordinateModel struct {
	x, y, z        residualModel
	xSteps, ySteps [16]streamingMedian
	heights        [8]int32
}

// readXY moves a record's x and y. single is 1 for a pulse's only return, and kind sorts returns by their place in the pulse.
func (m *coordinateModel) readXY(d *decoder, record []byte, single, kind uint32) {
	step := m.xSteps[kind].median() + d.residual(&m.x, 32, single)
	m.xSteps[kind].add(step)
	le.PutUint32(record, le.Uint32(record)+uint32(step))
	step = m.ySteps[kind].median() + d.residual(&m.y, 32, single+min(m.x.k&^1, 20))
	m.ySteps[kind].add(step)
	le.PutUint32(record[4:], le.Uint32(record[4:])+uint32(step))
}

// readZ sets a record's z, for return r of n.
func (m *coordinateModel) readZ(d *decoder, record []byte, r, n uint32) {
	height := &m.heights[min(max(r, n)-min(r, n), 7)]
	*height += d.residual(&m.z, 32, one(n == 1)+min((m.x.k+m.y.k)/2&^1, 18))
	le.PutUint32(record[8:], uint32(*height))
}

func one(condition bool) uint32 {
	if condition {
		return 1
	}
	return 0
}
