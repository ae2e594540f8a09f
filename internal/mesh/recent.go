package mesh

import (
	"encoding/binary"
	"unsafe"

	"example.com/termrast/geom"
)

// Recent merges positions that repeat one shortly before them, within the nearest cache and with no
// branch to mispredict. A collision only leaves two apart. The zero value is ready.
type Recent struct {
	// An entry's tail holds z above a serial number, which counts on from one run to the next.
	entries [1 << 11]struct{ xy, tail uint64 }
	// first is the serial number of the run's first position, and count is how many the run has numbered.
	first, count uint64
}

// Number numbers fewer than 2³⁰ positions from 0 in order of first use, and returns how many numbers it gave out.
func (r *Recent) Number(numbers []uint32, positions []geom.Vec3f) (count int) {
	r.startRun()
	return r.numberMore(numbers, positions)
}

func (r *Recent) startRun() {
	r.first, r.count = r.first+r.count+1, 0
	if r.first >= 1<<30 {
		*r = Recent{first: 1}
	}
}

// numberMore goes on with a run.
func (r *Recent) numberMore(numbers []uint32, positions []geom.Vec3f) int {
	first, count := r.first, r.count
	numbers = numbers[:len(positions)]
	for i := range positions {
		xy, z := bitsOf(&positions[i])
		e, key := &r.entries[(xy+uint64(z)*0x2545f491)*0x9e3779b97f4a7c15>>53], uint64(z)<<32|first
		number, after := e.tail-key, count
		if e.xy^xy|number>>30 != 0 {
			number, after = count, count+1
		}
		e.xy, e.tail, numbers[i], count = xy, key+number, uint32(number), after
	}
	r.count = count
	return int(count)
}

func bitsOf(p *geom.Vec3f) (xy uint64, z uint32) {
	words := (*[12]byte)(unsafe.Pointer(p)) // math.Float32bits would load each through a vector register
	return binary.NativeEndian.Uint64(words[:]), binary.NativeEndian.Uint32(words[8:])
}
