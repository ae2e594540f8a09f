package laz

// LAZ's entropy coder is Amir Said's adaptive arithmetic coder ("Introduction to Arithmetic Coding", 2004).
// The decoder holds an interval's length and the code's place in it. Each symbol takes a share of the
// interval by its model's counts, and a byte is shifted in whenever the length falls below 2²⁴.
// A model makes its shares anew after a number of symbols that grows by a quarter each time.

import "math/bits"

// decoder reads one stream. Past the end it reads zeros, which overran then reports.
type decoder struct {
	value, length uint32
	at            int
	data          []byte
}

func newDecoder(data []byte) *decoder {
	d := &decoder{data: data, length: 1}
	d.renormalize()
	d.value, d.length = d.value<<8|d.next(), 1<<32-1
	return d
}

func (d *decoder) overran() bool { return d.at > len(d.data) }

func (d *decoder) next() (b uint32) {
	if uint(d.at) < uint(len(d.data)) {
		b = uint32(d.data[d.at])
	}
	d.at++
	return b
}

func (d *decoder) renormalize() {
	for d.length < 1<<24 {
		d.value = d.value<<8 | d.next()
		d.length <<= 8
	}
}

// bits reads n bits, up to 32, that have no model.
func (d *decoder) bits(n uint32) uint32 {
	if n > 19 {
		low := d.bits(16)
		return d.bits(n-16)<<16 | low
	}
	d.length >>= n
	value := d.value / d.length
	d.value -= value * d.length
	d.renormalize()
	return value
}

// shareBits is the precision of a symbol's share of the interval.
const shareBits = 15

// symbolModel holds the statistics of an alphabet. The zero value is ready, and takes its size from its first use.
type symbolModel struct {
	// entries has one for each symbol and a last one that starts at the interval's end.
	entries []symbolEntry
	// lookup gives, for the top bits of a place in the interval, the first symbol that can lie there.
	lookup              []uint16
	lookupShift         uint32
	total, period, left uint32
	// usual is a symbol so likely that it is tried before dividing. Its share is 0 if there is none.
	usual, usualStart, usualShare uint16
}

type symbolEntry struct{ start, count uint16 }

func (m *symbolModel) init(symbols uint32) {
	lookupBits := uint32(max(bits.Len32(symbols-1), 6))
	*m = symbolModel{
		entries: make([]symbolEntry, symbols+1), period: symbols,
		lookup: make([]uint16, 1<<lookupBits), lookupShift: shareBits - lookupBits,
	}
	for i := range symbols {
		m.entries[i].count = 1
	}
	m.entries[symbols].start = 1 << shareBits
	m.update()
	m.period = (symbols + 6) / 2
	m.left = m.period
}

func (m *symbolModel) update() {
	entries := m.entries[:len(m.entries)-1]
	m.total += m.period
	if m.total > 1<<shareBits {
		m.total = 0
		for i := range entries {
			entries[i].count = (entries[i].count + 1) / 2
			m.total += uint32(entries[i].count)
		}
	}
	// Each slot of the lookup first gets the last symbol that starts at or before it, if one starts since the slot before.
	clear(m.lookup)
	scale, sum, lookup, shift := 1<<31/m.total, uint32(0), m.lookup, m.lookupShift&31
	for i := range entries {
		start := scale * sum >> (31 - shareBits)
		entries[i].start = uint16(start)
		sum += uint32(entries[i].count)
		if slot := (start + 1<<shift - 1) >> shift; int(slot) < len(lookup) {
			lookup[slot] = uint16(i)
		}
	}
	var last uint16
	for slot, symbol := range lookup {
		last = max(last, symbol)
		lookup[slot] = last
	}
	// A symbol that has most of the interval lies in its middle.
	m.usual = lookup[len(lookup)/2]
	m.usualStart = m.entries[m.usual].start
	m.usualShare = m.entries[m.usual+1].start - m.usualStart
	if m.usualShare < 2<<shareBits/3 || int(m.usual) == len(entries)-1 {
		m.usualShare = 0
	}
	m.period = min(5*m.period/4, 8*(uint32(len(entries))+6))
	m.left = m.period
}

// symbol reads one of an alphabet of this many symbols.
func (d *decoder) symbol(m *symbolModel, symbols uint32) uint32 {
	if m.left == 0 {
		if m.entries == nil {
			m.init(symbols)
		} else {
			m.update()
		}
	}
	m.left--
	unit, entries, symbol := d.length>>shareBits, m.entries, uint32(m.usual)
	low, length := uint32(m.usualStart)*unit, uint32(m.usualShare)*unit
	if d.value-low >= length {
		place := min(d.value/unit, 1<<shareBits-1)
		symbol = uint32(m.lookup[place>>(m.lookupShift&31)])
		for uint32(entries[symbol+1].start) <= place {
			symbol++
		}
		low, length = uint32(entries[symbol].start)*unit, uint32(entries[symbol+1].start-entries[symbol].start)*unit
		if symbol == symbols-1 {
			length = d.length - low // the last symbol gets what the rounding left over
		}
	}
	entries[symbol].count++
	d.value, d.length = d.value-low, length
	d.renormalize()
	return symbol
}

// bitModel holds the statistics of a choice of two. The zero value is ready.
type bitModel struct {
	zeros, total, zeroShare, period, left uint32
}

func (d *decoder) bit(m *bitModel) (bit uint32) {
	const shareBits = 13
	switch {
	case m.total == 0:
		*m = bitModel{zeros: 1, total: 2, zeroShare: 1 << (shareBits - 1), period: 4, left: 4}
	case m.left == 0:
		m.total += m.period
		if m.total > 1<<shareBits {
			m.zeros = (m.zeros + 1) / 2
			m.total = max((m.total+1)/2, m.zeros+1)
		}
		m.zeroShare = m.zeros * (1 << 31 / m.total) >> (31 - shareBits)
		m.period = min(5*m.period/4, 64)
		m.left = m.period
	}
	m.left--
	if split := m.zeroShare * (d.length >> shareBits); d.value < split {
		d.length = split
		m.zeros++
	} else {
		d.value, d.length, bit = d.value-split, d.length-split, 1
	}
	d.renormalize()
	return bit
}
