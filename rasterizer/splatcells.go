package rasterizer

import (
	"math"
	"math/bits"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
)

// This is step 3 of splats.go. Splats come nearest first, and each sample keeps the colour so far and its transmittance: the share
// of light that still gets through. A cell starts from the tile's colours and depths when its first splat arrives.

const (
	cellColumns, cellRows = kernel.TileWidth / kernel.CellSide, kernel.TileHeight / kernel.CellSide
	// splatBatch is the most splats that are dealt out at once. Between batches, opaque cells drop out.
	splatBatch = 1024
	// opaqueCell is the transmittance below which nothing more could change a level.
	opaqueCell = 1.0 / 512
)

// glassSide says which splats a pass draws, where a tile also has blended surfaces.
type glassSide uint8

const (
	noGlass glassSide = iota
	behindGlass
	beforeGlass
)

// splatCells holds the splats that a tile has blended so far.
type splatCells struct {
	cells [cellRows][cellColumns]kernel.Cell
	// lists holds the slots and the cells of a batch, of its splats in one row, and of those in one cell.
	lists [3]struct {
		slots, cells [splatBatch + kernel.Widest]uint32
	}
	glass kernel.Layer
	// These have a bit for each cell of each row. A cell is begun once a splat reaches it, and open until it is opaque.
	begun, open [cellRows]uint32
	side        glassSide
}

// bitsFrom returns the bits from first to last.
func bitsFrom(first, last int32) uint32 { return uint32(2<<uint64(last) - 1<<uint64(first)) }

func (c *splatCells) begin(t *tile) {
	c.begun, c.open = [cellRows]uint32{}, [cellRows]uint32{}
	grow.Fill(c.open[:(t.window.Height+kernel.CellSide-1)/kernel.CellSide], bitsFrom(0, t.window.Width/kernel.CellSide-1))
}

// anyOpen reports whether any cell that holds some of these samples is not yet opaque.
func (c *splatCells) anyOpen(samples rect) bool {
	var open uint32
	for _, row := range c.open[samples.Top/kernel.CellSide : (samples.Bottom-1)/kernel.CellSide+1] {
		open |= row
	}
	return open&bitsFrom(samples.Left/kernel.CellSide, (samples.Right-1)/kernel.CellSide) != 0
}

// blendSplats blends a sorted batch of splats into the cells, and returns their slots.
func (t *tile) blendSplats(keys []uint64) (slots []uint32) {
	c, pool := &t.splats.cells, t.splats.pool
	all, inRow, inCell := &c.lists[0], &c.lists[1], &c.lists[2]
	for i, key := range keys {
		all.slots[i], all.cells[i] = uint32(key), pool[uint32(key)].Cells
	}
	for row := range cellRows {
		if c.open[row] == 0 {
			continue
		}
		n := kernel.SelectSplats(inRow.slots[:], inRow.cells[:], all.slots[:], all.cells[:], int32(row), len(keys))
		for open := c.open[row]; n > 0 && open != 0; open &= open - 1 {
			column := bits.TrailingZeros32(open)
			count := kernel.SelectSplats(inCell.slots[:], inCell.cells[:], inRow.slots[:], inRow.cells[:], int32(column), n)
			if count == 0 || t.spend(count) {
				continue
			}
			if c.begun[row]>>column&1 == 0 {
				t.beginCell(row, column)
			}
			left, top := float32(column*kernel.CellSide), float32(row*kernel.CellSide)
			if kernel.BlendSplats(&c.cells[row][column], pool, inCell.slots[:count], left, top, kernel.CellSamples) < opaqueCell {
				c.open[row] &^= 1 << column
			}
		}
	}
	return all.slots[:len(keys)]
}

// quad returns the samples that begin at an index, for one row of a cell.
func quad[T any](samples []T, at int) *[kernel.CellSide]T { return (*[kernel.CellSide]T)(samples[at:]) }

// cellSamples returns where a cell begins among the tile's samples, and how many of its rows are in the tile.
func (t *tile) cellSamples(row, column int) (first, rows int) {
	return (row*int(t.window.Width) + column) * kernel.CellSide, min(kernel.CellSide, int(t.window.Height)-row*kernel.CellSide)
}

func (t *tile) beginCell(row, column int) {
	const side, nearest = kernel.CellSide, math.MaxFloat32
	c := &t.splats.cells
	cell := &c.cells[row][column]
	*cell = kernel.Cell{}
	c.begun[row] |= 1 << column
	at, rows := t.cellSamples(row, column)
	for i := 0; i < rows*side; i, at = i+side, at+int(t.window.Width) {
		far, near := quad(cell.Far[:], i), quad(cell.Near[:], i)
		*far, *near = *quad(t.target.Opaque.Depth[:], at), [side]float32{nearest, nearest, nearest, nearest}
		*quad(cell.Transmittance[:], i), *quad(cell.Pixels[:], i) = [side]float32{1, 1, 1, 1}, *quad(t.color[:], at)
		switch c.side {
		case behindGlass:
			*near = *quad(c.glass.Depth[:], at)
		case beforeGlass:
			for k, depth := range quad(c.glass.Depth[:], at) {
				far[k] = max(far[k], depth)
			}
		}
	}
}

// compositeSplats lays the cells over the tile's colours. Where they hide half or more, they also give it a depth and an identity.
func (t *tile) compositeSplats() {
	q, needsDepths := t.splats, t.needsDepths()
	for row, begun := range q.cells.begun {
		for ; begun != 0; begun &= begun - 1 {
			column := bits.TrailingZeros32(begun)
			cell := &q.cells.cells[row][column]
			kernel.CompositeCell(cell, kernel.CellSamples)
			at, rows := t.cellSamples(row, column)
			for i := 0; i < rows*kernel.CellSide; i, at = i+kernel.CellSide, at+int(t.window.Width) {
				*quad(t.color[:], at) = *quad(cell.Pixels[:], i)
				for k := 0; needsDepths && k < kernel.CellSide; k++ {
					if cell.Transmittance[i+k] <= 0.5 {
						t.keepSplat(at+k, cell.Depth[i+k], cell.ID[i+k])
					}
				}
			}
		}
	}
}

func (t *tile) keepSplat(at int, depth float32, id uint32) {
	// Splats hold their own light, so the post-process leaves them as they are.
	t.target.Opaque.Depth[at], t.target.Opaque.ID[at] = depth, overlaid
	if t.frame.identifies() {
		v := &t.splats.clusters[id>>8]
		t.identities.ids[at] = v.instance.id(int32(v.vertex(uint8(id))))
	}
}
