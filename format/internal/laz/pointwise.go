package laz

// The pointwise scheme, for point formats 0 to 5, codes all of a point's items in one stream.

// legacyKinds[n][r] sorts return r of n into one of 16 contexts.
var legacyKinds = [8][8]uint8{
	{15, 14, 13, 12, 11, 10, 9, 8},
	{14, 0, 1, 3, 6, 10, 10, 9},
	{13, 1, 2, 4, 7, 11, 11, 10},
	{12, 3, 4, 5, 8, 12, 12, 11},
	{11, 6, 7, 8, 9, 13, 13, 12},
	{10, 10, 11, 12, 13, 14, 14, 13},
	{9, 10, 11, 12, 13, 14, 15, 14},
	{8, 9, 10, 11, 12, 13, 14, 15},
}

type pointwise struct {
	*Format
	d *decoder

	changed                    symbolModel
	returns, classes, userData [256]symbolModel
	angles                     [2]symbolModel
	intensity, source          residualModel
	intensities                [16]uint16
	coordinates                coordinateModel

	time     timeModel
	color    colorModel
	waveform waveformModel
	extra    []symbolModel
}

func newPointwise(f *Format, first, stream []byte) *pointwise {
	p := &pointwise{Format: f, d: newDecoder(stream), extra: make([]symbolModel, f.extraBytes)}
	if f.timeAt > 0 {
		p.time.sequences[0].time = le.Uint64(first[f.timeAt:])
	}
	return p
}

func (p *pointwise) overran() bool { return p.d.overran() }

func (p *pointwise) next(record []byte) {
	d := p.d
	p.readCore((*[20]byte)(record))
	if p.timeAt > 0 {
		le.PutUint64(record[p.timeAt:], p.time.read(d, 1))
	}
	if p.colorAt > 0 {
		p.color.readRGB(d, (*[6]byte)(record[p.colorAt:]))
	}
	if p.hasWaveform {
		p.waveform.skip(d)
	}
	for i := range p.extra {
		record[p.extraAt+i] += uint8(d.symbol(&p.extra[i], 256))
	}
}

// readCore decodes what all of formats 0 to 5 have. Its first symbol says which values differ from the last point's.
func (p *pointwise) readCore(record *[20]byte) {
	const (
		sourceChanged = 1 << iota
		userDataChanged
		angleChanged
		classChanged
		intensityChanged
		returnsChanged
	)
	const intensityAt, returnsAt, classAt, angleAt, userDataAt, sourceAt = 12, 14, 15, 16, 17, 18
	d := p.d
	changed := d.symbol(&p.changed, 64)
	if changed&returnsChanged != 0 {
		record[returnsAt] = uint8(d.symbol(&p.returns[record[returnsAt]], 256))
	}
	r, n, direction := uint32(record[returnsAt]&7), uint32(record[returnsAt]>>3&7), record[returnsAt]>>6&1
	kind := uint32(legacyKinds[n][r])
	if changed&intensityChanged != 0 {
		p.intensities[kind] += uint16(d.residual(&p.intensity, 16, min(kind, 3)))
	}
	le.PutUint16(record[intensityAt:], p.intensities[kind])
	if changed&classChanged != 0 {
		record[classAt] = uint8(d.symbol(&p.classes[record[classAt]], 256))
	}
	if changed&angleChanged != 0 {
		record[angleAt] += uint8(d.symbol(&p.angles[direction], 256))
	}
	if changed&userDataChanged != 0 {
		record[userDataAt] = uint8(d.symbol(&p.userData[record[userDataAt]], 256))
	}
	if changed&sourceChanged != 0 {
		le.PutUint16(record[sourceAt:], le.Uint16(record[sourceAt:])+uint16(d.residual(&p.source, 16, 0)))
	}
	p.coordinates.readXY(d, record[:], one(n == 1), kind)
	p.coordinates.readZ(d, record[:], r, n)
}
