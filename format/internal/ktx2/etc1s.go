package ktx2

// An ETC1S block is an endpoint, which gives four colours along the grey axis, and a selector, which chooses one of them for
// each texel. BasisLZ keeps both in codebooks. A slice codes each block's endpoint as that of a neighbour or as a step
// from the last, and its selector by itself or from a list of recent ones. Alpha is the green of a second slice.

// modifiers holds the smaller and larger step from an endpoint's base colour, for each intensity.
var modifiers = [8][2]int{{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}

type codebooks struct {
	// endpoints holds four opaque colours each, and selectors a byte for each row.
	endpoints [][4]uint32
	selectors [][4]uint8

	predictions, endpointSteps, selectorCodes, runs huffman
	historySize                                     int
}

func decodeETC1S(c canvas, h header) error {
	const headerSize, imageSize = 20, 20
	if len(h.global) < headerSize+imageSize {
		return errDamaged
	}
	word := func(at int) uint64 { return uint64(le.Uint32(h.global[at:])) }
	var streams [3]bitReader
	offset := headerSize + imageSize*uint64(h.levels)
	for i := range streams {
		streams[i].Data = part(h.global, offset, word(4+4*i))
		offset += word(4 + 4*i)
	}
	tables := &streams[2]
	books := codebooks{
		endpoints:   readEndpoints(&streams[0], int(le.Uint16(h.global))),
		selectors:   readSelectors(&streams[1], int(le.Uint16(h.global[2:]))),
		predictions: tables.table(), endpointSteps: tables.table(), selectorCodes: tables.table(), runs: tables.table(),
		historySize: tables.read(13),
	}
	if streams[0].damaged() || streams[1].damaged() || tables.damaged() ||
		min(len(books.endpoints), len(books.selectors), books.historySize) == 0 {
		return errDamaged
	}
	color, alpha := part(h.level, word(headerSize+4), word(headerSize+8)), part(h.level, word(headerSize+12), word(headerSize+16))
	err := books.decodeSlice(c, color, false)
	if err == nil && word(headerSize+16) > 0 {
		err = books.decodeSlice(c, alpha, true)
	}
	return err
}

// readEndpoints reads each 5-bit channel and intensity as a step from the one before.
func readEndpoints(r *bitReader, count int) [][4]uint32 {
	dark, middle, bright, intensitySteps := r.table(), r.table(), r.table(), r.table()
	isGrey := r.read(1) == 1
	endpoints, base, intensity := make([][4]uint32, count), [3]int{16, 16, 16}, 0
	for i := range endpoints {
		intensity = (intensity + r.symbol(intensitySteps)) % 8
		small, large := modifiers[intensity][0], modifiers[intensity][1]
		for c, last := range base {
			switch {
			case isGrey && c > 0:
				base[c] = base[0]
			case last <= 9:
				base[c] = (last + r.symbol(dark)) % 32
			case last <= 21:
				base[c] = (last + r.symbol(middle)) % 32
			default:
				base[c] = (last + r.symbol(bright)) % 32
			}
			for k, modifier := range [...]int{-large, -small, small, large} {
				endpoints[i][k] |= 0xff<<24 | uint32(max(0, min(base[c]<<3|base[c]>>2+modifier, 255)))<<(8*c)
			}
		}
	}
	return endpoints
}

// readSelectors reads them as they are, or each as the bits in which it differs from the one before.
func readSelectors(r *bitReader, count int) [][4]uint8 {
	r.invalid = r.read(2) != 0 // shared codebooks, which KTX2 does not allow
	isRaw := r.read(1) == 1
	var changes huffman
	if !isRaw {
		changes = r.table()
	}
	selectors := make([][4]uint8, count)
	for i := range selectors {
		for row := range 4 {
			if isRaw || i == 0 {
				selectors[i][row] = uint8(r.read(8))
			} else {
				selectors[i][row] = selectors[i-1][row] ^ uint8(r.symbol(changes))
			}
		}
	}
	return selectors
}

// slice is the state of one slice's decoding.
type slice struct {
	*codebooks
	bitReader
	// prediction is the last symbol for a group of 2×2 blocks, and repeats how many more groups have it.
	prediction, repeats int
	// history is an approximate move-to-front list of selectors. New ones go round its second half.
	history       []int
	next, runLeft int
}

func (b *codebooks) decodeSlice(c canvas, data []byte, isAlpha bool) error {
	s := slice{codebooks: b, history: make([]int, b.historySize), next: b.historySize / 2}
	s.Data = data
	// Both rows of endpoints have a spare one on the left.
	above, current, groups := make([]int, c.blocks.X+1), make([]int, c.blocks.X+1), make([]int, (c.blocks.X+1)/2)
	endpoint := 0
	for y := range c.blocks.Y {
		for x := range c.blocks.X {
			if x%2 == 0 && y%2 == 0 {
				groups[x/2] = s.readPrediction()
			}
			const fromAbove, fromAboveLeft, byStep = 1, 2, 3
			switch groups[x/2] >> (4*(y%2) + 2*(x%2)) & 3 {
			case fromAbove:
				endpoint = above[x+1]
			case fromAboveLeft:
				endpoint = above[x]
			case byStep:
				endpoint = (endpoint + s.symbol(b.endpointSteps)) % len(b.endpoints)
			}
			current[x+1] = endpoint
			paintBlock(c, x, y, &b.endpoints[endpoint], b.selectors[s.readSelector()], isAlpha)
		}
		if s.damaged() {
			return errDamaged
		}
		above, current = current, above
	}
	return nil
}

func (s *slice) readPrediction() int {
	const repeatSymbol, leastRepeats = 256, 3
	if s.repeats > 0 {
		s.repeats--
	} else if symbol := s.symbol(s.predictions); symbol == repeatSymbol {
		s.repeats = s.varint(4) + leastRepeats - 1
	} else {
		s.prediction = symbol
	}
	return s.prediction
}

// readSelector reads a symbol: a selector, a place in the history, or a run of the history's first.
func (s *slice) readSelector() int {
	const longRunSymbol, leastRun = 63, 3
	if s.runLeft > 0 {
		s.runLeft--
		return s.history[0]
	}
	symbol := s.symbol(s.selectorCodes)
	switch place := symbol - len(s.selectors); {
	case place < 0:
		s.history[s.next] = symbol
		s.next++
		if s.next == len(s.history) {
			s.next /= 2
		}
		return symbol
	case place < len(s.history):
		s.history[place], s.history[place/2] = s.history[place/2], s.history[place]
		return s.history[place/2]
	}
	length := s.symbol(s.runs)
	if length == longRunSymbol {
		length = s.varint(7)
	}
	s.runLeft = length + leastRun - 1
	return s.history[0]
}

func paintBlock(c canvas, x, y int, colors *[4]uint32, selector [4]uint8, isAlpha bool) {
	for row, choices := range selector {
		texels := c.row(x, y, row)
		for i := range texels {
			color := colors[choices>>(2*i)&3]
			if isAlpha {
				color = texels[i]&0xffffff | color>>8<<24
			}
			texels[i] = color
		}
	}
}
