package mesh

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"example.com/termrast/geom"
)

// Recent merges positions that repeat one shortly before them, within the nearest cache and with no
// branch to mispredict. A collision only leaves two apart. The zero value is ready.
type Recent struct {
	// An entry's tail holds z, the serial number of its run, and its own number there, in 32, 16 and 16 bits.
	entries [1 << 11]struct{ xy, tail uint64 }
	run     uint16
}

// Number numbers the positions from 0 in order of first use, and returns how many numbers it gave out.
func (r *Recent) Number(numbers []uint32, positions []geom.Vec3f) (count int) {
	for run := range slices.Chunk(positions, 1<<16) {
		r.run++
		if r.run == 0 {
			*r = Recent{run: 1}
		}
		given := r.numberRun(numbers[:len(run)], run)
		for i := 0; count > 0 && i < len(run); i++ {
			numbers[i] += uint32(count)
		}
		numbers, count = numbers[len(run):], count+given
	}
	return count
}

func (r *Recent) numberRun(numbers []uint32, positions []geom.Vec3f) int {
	run, count := uint64(r.run)<<16, uint64(0)
	numbers = numbers[:len(positions)]
	for i := range positions {
		xy, z := bitsOf(&positions[i])
		e, key := &r.entries[(xy+uint64(z)*0x2545f491)*0x9e3779b97f4a7c15>>53], uint64(z)<<32|run
		number, after := e.tail^key, count
		if e.xy^xy|number>>16 != 0 {
			number, after = count, count+1
		}
		e.xy, e.tail, numbers[i], count = xy, key|number, uint32(number), after
	}
	return int(count)
}

func bitsOf(p *geom.Vec3f) (xy uint64, z uint32) {
	words := (*[12]byte)(unsafe.Pointer(p)) // math.Float32bits would load each through a vector register
	return binary.NativeEndian.Uint64(words[:]), binary.NativeEndian.Uint32(words[8:])
}
