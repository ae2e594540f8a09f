package kernel

import "unsafe"

// MaxBlocks is the most blocks that are shaded in one call.
const MaxBlocks = 64

// Row holds one value for each sample of a batch.
type Row = [MaxBlocks * Lanes]float32

// Words holds one word for each sample of a batch.
type Words = [MaxBlocks * Lanes]uint32

// Blocks lists the blocks of a window that are shaded together.
type Blocks struct {
	// Color holds what the samples show so far.
	Color Words
	// X and Y place each block's first sample.
	X, Y [MaxBlocks]float32
	// ID is 0 for a sample that is to be left alone.
	ID *Words
	_  [56]byte // aligns what follows for vectors
}

// BlockRef places a block in a window: its first sample's column, row and index.
type BlockRef struct {
	X, Y  uint8
	Index uint16
}

// ColorBuffer holds the colours of a window's samples.
type ColorBuffer = [TileSamples + Widest]uint32

type block = [Lanes]uint32

// coveredBlocks lists the blocks of a layer in which any sample has an ID, and returns how many there are.
//
//kernel:twin exact
func coveredBlocks(out *[TileSamples / Lanes]BlockRef, layer *Layer, width, height int) int {
	count := 0
	for y := range height {
		for x := 0; x < width; x += Lanes {
			if b := (*block)(layer.ID[y*width+x:]); b[0]|b[1]|b[2]|b[3]|b[4]|b[5]|b[6]|b[7] != 0 {
				out[count] = BlockRef{uint8(x), uint8(y), uint16(y*width + x)}
				count++
			}
		}
	}
	return count
}

// placeBlocks sets X and Y from the first n of a list of BlockRef, each as one word.
//
//kernel:lanes exact
func placeBlocks(b *Blocks, list *[MaxBlocks]uint32, n int) {
	for i := range n {
		b.X[i], b.Y[i] = float32(int32(list[i]&255)), float32(int32(list[i]>>8&255))
	}
}

// loadBlocks sets the IDs and colours of 1 to MaxBlocks blocks that CoveredBlocks listed. colors must
// hold them all, in rows that are stride apart.
//
//kernel:twin exact
func loadBlocks(b *Blocks, list []BlockRef, layer *Layer, colors []uint32, stride int) {
	for i, at := range list {
		ids, shown := *(*block)(layer.ID[at.Index:]), *(*block)(colors[int(at.Y)*stride+int(at.X):])
		*(*block)(b.ID[i*Lanes:]), *(*block)(b.Color[i*Lanes:]) = ids, shown
	}
}

// storeBlocks returns the colours that LoadBlocks took. Vector code also prefetches those a few rows further down.
//
//kernel:twin exact
func storeBlocks(b *Blocks, list []BlockRef, colors []uint32, stride int) {
	for i, at := range list {
		shown := *(*block)(b.Color[i*Lanes:])
		*(*block)(colors[int(at.Y)*stride+int(at.X):]) = shown
	}
}

// interpolate evaluates 4 or 7 planes, of which the seventh is constant, for each sample of the first n blocks that has
// an ID. Each ID must be the offset of one of the records. Vector code takes shortcuts for large triangles if the records
// are few. columns is nil, or what PackPlanes made all records after the first from.
//
//kernel:twin
func interpolate(out *[Lanes]Row, records []Planes, columns *[Lanes]Attribute, blocks *Blocks, planes, n int) {
	_ = columns
	base := unsafe.Pointer(unsafe.SliceData(records))
	for block := range n {
		x, y := blocks.X[block], blocks.Y[block]
		for lane := range Lanes {
			i := uint(block*Lanes+lane) % uint(len(out[0]))
			r := (*Planes)(unsafe.Add(base, blocks.ID[i]))
			out[0][i] = r[0][0] + x*r[1][0] + y*r[2][0]
			out[1][i] = r[0][1] + x*r[1][1] + y*r[2][1]
			out[2][i] = r[0][2] + x*r[1][2] + y*r[2][2]
			out[3][i] = r[0][3] + x*r[1][3] + y*r[2][3]
			if planes > 4 {
				out[4][i] = r[0][4] + x*r[1][4] + y*r[2][4]
				out[5][i] = r[0][5] + x*r[1][5] + y*r[2][5]
				out[6][i] = r[0][6]
			}
			x++
		}
	}
}
