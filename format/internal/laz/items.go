package laz

// The items that both schemes share: GPS time, colour and extra bytes. Each decodes in place, over the last point's value.

// timeModel follows up to four interleaved sequences of GPS times, as the bits of their doubles.
// A time is coded as a multiple of its sequence's usual step, or whole if it begins a sequence.
type timeModel struct {
	sequences       [4]timeSequence
	current, newest uint32
	first, multiple symbolModel
	residuals       residualModel
}

type timeSequence struct {
	time uint64
	// step is 0 until the sequence has two times. outliers counts the steps in a row that were far from it.
	step, outliers int32
}

// The codes for a sequence that has a step. Those up to maxMultiple are multiples of it, and the next ten negative ones.
const (
	maxMultiple = 500
	minMultiple = -10
	firstEscape = maxMultiple - minMultiple + 1
)

// read returns the next time. The pointwise scheme has one more code, for a time that is unchanged, so it passes 1 as extra.
func (m *timeModel) read(d *decoder, extra uint32) uint64 {
	for range len(m.sequences) { // valid data switches once at most
		s := &m.sequences[m.current]
		// escape is −1 for no change, 0 for a new sequence, or else how many sequences to move on.
		var escape int32
		if s.step == 0 {
			code := int32(d.symbol(&m.first, 5+extra)) - int32(extra)
			if code == 0 {
				s.step, s.outliers = d.residual(&m.residuals, 32, 0), 0
				s.time += uint64(s.step)
				break
			}
			escape = max(code-1, -1)
		} else {
			code := int32(d.symbol(&m.multiple, firstEscape+4+extra))
			if code < firstEscape {
				s.time += uint64(m.readStep(d, s, code))
				break
			}
			escape = code - firstEscape - int32(extra)
		}
		if escape == 0 {
			high := uint32(s.time>>32) + uint32(d.residual(&m.residuals, 32, 8))
			m.newest = (m.newest + 1) % 4
			m.current, m.sequences[m.newest] = m.newest, timeSequence{time: uint64(high)<<32 | uint64(d.bits(32))}
		}
		if escape <= 0 {
			break
		}
		m.current = (m.current + uint32(escape)) % 4
	}
	return m.sequences[m.current].time
}

func (m *timeModel) readStep(d *decoder, s *timeSequence, multiple int32) int32 {
	if multiple > maxMultiple {
		multiple = maxMultiple - multiple
	}
	var context uint32
	isOutlier := true
	switch {
	case multiple == 0:
		context = 7
	case multiple == minMultiple:
		context = 6
	case multiple == maxMultiple:
		context = 4
	case multiple < 0:
		context, isOutlier = 5, false
	default:
		context, isOutlier = 1+one(multiple > 1)+one(multiple >= 10), false
	}
	step := multiple*s.step + d.residual(&m.residuals, 32, context)
	s.outliers += int32(one(isOutlier))
	if s.outliers > 3 {
		s.step = step
	}
	if s.outliers > 3 || multiple == 1 {
		s.outliers = 0
	}
	return step
}

// colorModel codes each byte of 16-bit channels against its last value. Green is predicted to change as red did, and blue as their mean.
type colorModel struct {
	changed symbolModel
	bytes   [6]symbolModel
}

func (m *colorModel) readRGB(d *decoder, rgb *[6]byte) {
	const notGrey = 1 << 6
	changed, last := d.symbol(&m.changed, 128), *rgb
	read := func(i, predicted int) {
		if changed>>i&1 != 0 {
			rgb[i] = uint8(max(0, min(int(last[i])+predicted, 255))) + uint8(d.symbol(&m.bytes[i], 256))
		}
	}
	read(0, 0)
	read(1, 0)
	for i := range 2 {
		if changed&notGrey == 0 {
			rgb[2+i], rgb[4+i] = rgb[i], rgb[i]
			continue
		}
		change := int(rgb[i]) - int(last[i])
		read(2+i, change)
		read(4+i, (change+int(rgb[2+i])-int(last[2+i]))/2)
	}
}

// readInfrared reads a single channel.
func (m *colorModel) readInfrared(d *decoder, channel []byte) {
	changed := d.symbol(&m.changed, 4)
	for i := range 2 {
		if changed>>i&1 != 0 {
			channel[i] += uint8(d.symbol(&m.bytes[i], 256))
		}
	}
}

// waveformModel passes over a point's reference to its waveform, which is not shown but shares the pointwise stream.
type waveformModel struct {
	index                           symbolModel
	offsetKinds                     [4]symbolModel
	offsetKind                      uint32
	offset, size, place, directions residualModel
}

func (m *waveformModel) skip(d *decoder) {
	d.symbol(&m.index, 256)
	m.offsetKind = d.symbol(&m.offsetKinds[m.offsetKind], 4)
	switch m.offsetKind {
	case 2:
		d.residual(&m.offset, 32, 0)
	case 3:
		d.bits(32)
		d.bits(32)
	}
	d.residual(&m.size, 32, 0)
	d.residual(&m.place, 32, 0)
	for axis := range uint32(3) {
		d.residual(&m.directions, 32, axis)
	}
}
