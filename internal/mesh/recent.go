package mesh

import (
	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
)

// MaxRecent is the most positions that a [Recent] numbers at once.
const MaxRecent = 1 << 16

// Recent merges positions that repeat one shortly before them, within the nearest cache and with no
// branch to mispredict. A collision only leaves two apart. The zero value is ready.
type Recent struct {
	// Numbers holds one for each position, from 0 in order of first use.
	Numbers []uint16
	// Firsts holds the place of the first position with each number.
	Firsts []uint32

	// latest holds the last place of each hash.
	latest  [1 << 12]uint16
	own     kernel.Hashed
	repeats kernel.Repeats
}

// Number sets Numbers and Firsts.
func (r *Recent) Number(positions []geom.Vec3f) {
	clear(r.latest[:])
	r.Numbers, r.Firsts = grow.Reuse(r.Numbers, len(positions)), r.Firsts[:0]
	run := &r.repeats
	for first := 0; first < len(positions); first += kernel.MaxGathered {
		n := min(len(positions)-first, kernel.MaxGathered)
		r.own.Load(positions[first:], n)
		kernel.HashVectors(&r.own, uint32(hashSeed), n)
		r.exchangeLatest(first, n)
		run.Earlier.Gather(positions, run.Places[:n])
		count := kernel.FindRepeats(run, &r.own.Columns, uint32(first), n)
		numberRun(r.Numbers, first, run.Places[:n], run.Firsts[:count], len(r.Firsts))
		r.Firsts = append(r.Firsts, run.Firsts[:count]...)
	}
}

// exchangeLatest finds the last earlier place with the hash of each of a run's positions.
func (r *Recent) exchangeLatest(first, n int) {
	for i, hash := range r.own.Hashes[:n] {
		slot := &r.latest[hash>>20]
		r.repeats.Places[i], *slot = uint32(*slot), uint16(first+i)
	}
}

// numberRun gives the firsts new numbers, and the others of a run those of the earlier places that they repeat.
func numberRun(numbers []uint16, first int, earlier, firsts []uint32, known int) {
	for k, place := range firsts {
		numbers[place] = uint16(known + k)
	}
	own := numbers[first:][:len(earlier)]
	for i, place := range earlier {
		own[i] = numbers[place]
	}
}
