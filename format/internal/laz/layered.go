package laz

// The layered scheme, for point formats 6 to 10, gives each value a stream of its own, and none to a value that
// never changes in the chunk. Each of a scanner's four channels has its own models and its own last point.

import (
	"errors"
	"slices"
)

// The layers of the 30 bytes that all of formats 6 to 10 have, in the order in which they are stored.
const (
	xyLayer = iota
	zLayer
	classLayer
	flagsLayer
	intensityLayer
	angleLayer
	userDataLayer
	sourceLayer
	timeLayer
	coreLayers

	coreSize = 30
)

// layeredKinds[n][r] sorts return r of n into one of 6 contexts.
var layeredKinds = [16]string{
	"0123453445555555", "1013333333333333", "2124444444433333", "3345444444444444",
	"4344544444444444", "5344454444444444", "3344445444444444", "4344444544444444",
	"4344444454444444", "5344444445444444", "5344444444544444", "5334444444455444",
	"5334444444455544", "5334444444445554", "5334444444444555", "5334444444444455",
}

type layered struct {
	*Format
	// A layer is nil if it is empty. Those of the items that follow the core are in tailLayers.
	layers     [coreLayers]*decoder
	tailLayers []*decoder

	cores              [4]*coreChannel
	tails              [4]*tailChannel
	channel, tailIndex uint32
}

type coreChannel struct {
	last        [coreSize]byte
	timeChanged uint32

	changed                   [8]symbolModel
	channelStep, returnStep   symbolModel
	returnCounts, returns     [16]symbolModel
	classes, flags, userData  [64]symbolModel
	intensity, angle, sources residualModel
	intensities               [8]uint16
	coordinates               coordinateModel
	time                      timeModel
}

// tailChannel is the state of the items that follow the core. Its last holds a whole record.
type tailChannel struct {
	last            []byte
	color, infrared colorModel
	extra           []symbolModel
}

// newLayered takes what follows a chunk's first point: the number of points, the size of each layer, and the layers.
func newLayered(f *Format, first, data []byte) (*layered, error) {
	count := coreLayers + int(one(f.colorAt > 0)+one(f.infraredAt > 0)+one(f.hasWaveform)) + f.extraBytes
	if len(data) < 4+4*count {
		return nil, errors.New("its list of layers is cut short")
	}
	layers, rest := make([]*decoder, count), data[4+4*count:]
	for i := range layers {
		size := int(le.Uint32(data[4+4*i:]))
		if size > len(rest) {
			return nil, errors.New("its layers are larger than it is")
		}
		if size > 0 || i == xyLayer {
			layers[i] = newDecoder(rest[:size])
		}
		rest = rest[size:]
	}
	channel := uint32(first[15] >> 4 & 3)
	l := &layered{Format: f, layers: [coreLayers]*decoder(layers), tailLayers: layers[coreLayers:], channel: channel, tailIndex: channel}
	l.cores[channel], l.tails[channel] = newCoreChannel([coreSize]byte(first)), l.newTailChannel(first)
	return l, nil
}

func newCoreChannel(last [coreSize]byte) *coreChannel {
	c := &coreChannel{last: last}
	for i := range c.intensities {
		c.intensities[i], c.coordinates.heights[i] = le.Uint16(last[12:]), int32(le.Uint32(last[8:]))
	}
	c.time.sequences[0].time = le.Uint64(last[22:])
	return c
}

func (l *layered) newTailChannel(last []byte) *tailChannel {
	return &tailChannel{last: slices.Clone(last), extra: make([]symbolModel, l.extraBytes)}
}

func (l *layered) overran() bool {
	overran := func(d *decoder) bool { return d != nil && d.overran() }
	return slices.ContainsFunc(l.layers[:], overran) || slices.ContainsFunc(l.tailLayers, overran)
}

func (l *layered) next(record []byte) {
	before := l.channel
	*(*[coreSize]byte)(record) = l.readCore().last
	if len(l.tailLayers) == 0 {
		return
	}
	// Version 3 is defined by an encoder with two faults: a point that stays in its channel is coded
	// in channel 0, and on a return to a channel, the prediction is that of the channel that was left.
	index := l.channel
	if l.version == 3 && l.channel == before {
		index = 0
	}
	last := l.tails[l.tailIndex].last
	isNew := l.tails[index] == nil
	if isNew {
		l.tails[index] = l.newTailChannel(last)
	}
	if isNew || l.version > 3 {
		last = l.tails[index].last
	}
	l.tailIndex = index
	l.readTail(l.tails[index], last)
	copy(record[coreSize:], last[coreSize:])
}

func (l *layered) readTail(c *tailChannel, record []byte) {
	if l.colorAt > 0 && l.tailLayers[0] != nil {
		c.color.readRGB(l.tailLayers[0], (*[6]byte)(record[l.colorAt:]))
	}
	if l.infraredAt > 0 && l.tailLayers[1] != nil {
		c.infrared.readInfrared(l.tailLayers[1], record[l.infraredAt:])
	}
	for i, d := range l.tailLayers[len(l.tailLayers)-l.extraBytes:] {
		if d != nil {
			record[l.extraAt+i] += uint8(d.symbol(&c.extra[i], 256))
		}
	}
}

// The bits of a point's first symbol. Its lowest two say how the return number changes.
const (
	returnCountChanged = 4 << iota
	angleChanged
	timeChanged
	sourceChanged
	channelChanged
)

// readCore decodes the next point into the last of its channel, which it returns.
func (l *layered) readCore() *coreChannel {
	const intensityAt, returnsAt, flagsAt, classAt, userDataAt, angleAt, sourceAt, timeAt = 12, 14, 15, 16, 17, 18, 20, 22
	c, xy := l.cores[l.channel], l.layers[xyLayer]
	r, n := uint32(c.last[returnsAt]&15), uint32(c.last[returnsAt]>>4)
	changed := xy.symbol(&c.changed[one(r == 1)+2*one(r >= n)+4*c.timeChanged], 128)
	if changed&channelChanged != 0 {
		l.channel = (l.channel + 1 + xy.symbol(&c.channelStep, 3)) % 4
		if l.cores[l.channel] == nil {
			l.cores[l.channel] = newCoreChannel(c.last)
		}
		c = l.cores[l.channel]
		c.last[flagsAt] = c.last[flagsAt]&^0x30 | uint8(l.channel<<4)
	}
	record := &c.last
	c.timeChanged = one(changed&timeChanged != 0)
	r, n = c.readReturns(xy, changed, uint32(record[returnsAt]&15), uint32(record[returnsAt]>>4))
	record[returnsAt] = uint8(n<<4 | r)
	place := 2*one(r == 1) + one(r >= n) // first, last, both or neither

	c.coordinates.readXY(xy, record[:], one(n == 1), 2*uint32(layeredKinds[n][r]-'0')+c.timeChanged)
	if d := l.layers[zLayer]; d != nil {
		c.coordinates.readZ(d, record[:], r, n)
	}
	if d := l.layers[classLayer]; d != nil {
		record[classAt] = uint8(d.symbol(&c.classes[2*uint32(record[classAt]&31)+one(place == 3)], 256))
	}
	if d := l.layers[flagsLayer]; d != nil { // the byte without the two bits of the channel
		flags := uint8(d.symbol(&c.flags[record[flagsAt]>>6<<4|record[flagsAt]&15], 64))
		record[flagsAt] = flags>>4<<6 | record[flagsAt]&0x30 | flags&15
	}
	if d := l.layers[intensityLayer]; d != nil {
		intensity := &c.intensities[2*place+c.timeChanged]
		*intensity += uint16(d.residual(&c.intensity, 16, place))
		le.PutUint16(record[intensityAt:], *intensity)
	}
	if d := l.layers[angleLayer]; d != nil && changed&angleChanged != 0 {
		le.PutUint16(record[angleAt:], le.Uint16(record[angleAt:])+uint16(d.residual(&c.angle, 16, c.timeChanged)))
	}
	if d := l.layers[userDataLayer]; d != nil {
		record[userDataAt] = uint8(d.symbol(&c.userData[record[userDataAt]/4], 256))
	}
	if d := l.layers[sourceLayer]; d != nil && changed&sourceChanged != 0 {
		le.PutUint16(record[sourceAt:], le.Uint16(record[sourceAt:])+uint16(d.residual(&c.sources, 16, 0)))
	}
	if d := l.layers[timeLayer]; d != nil && c.timeChanged != 0 {
		le.PutUint64(record[timeAt:], c.time.read(d, 0))
	}
	return c
}

// readReturns returns a point's return number and its pulse's count of returns, given those of the last point.
func (c *coreChannel) readReturns(d *decoder, changed, r, n uint32) (uint32, uint32) {
	if changed&returnCountChanged != 0 {
		n = d.symbol(&c.returnCounts[n], 16)
	}
	switch step := changed & 3; {
	case step < 3:
		r += [...]uint32{0, 1, 15}[step]
	case c.timeChanged != 0:
		r = d.symbol(&c.returns[r], 16)
	default:
		r += 2 + d.symbol(&c.returnStep, 13)
	}
	return r % 16, n
}
