package mesh

import (
	"math/bits"

	"example.com/termrast/internal/parallel"
)

// groups lists, for each key, the places in a slice that hold it, in compressed sparse rows. A counting sort makes it.
type groups struct{ starts, places []uint32 }

// groupBy groups the places of keys, which are below count. If wanted is not nil, other keys get empty groups.
func groupBy(keys []uint32, count int, wanted bitSet) groups {
	chosen := wantedPlaces(keys, wanted)
	eachOwned := func(do func(key, place uint32)) {
		byOwner(count, func(from, count uint32) {
			for i, word := range chosen {
				for ; word != 0; word &= word - 1 {
					if place := 32*i + bits.TrailingZeros32(word); keys[place]-from < count {
						do(keys[place], uint32(place))
					}
				}
			}
		})
	}
	// Each start is kept one place along, where filling its group turns it into the start of the next.
	starts := make([]uint32, count+2)
	touch(starts)
	eachOwned(func(key, _ uint32) { starts[key+2]++ })
	for key := range count {
		starts[key+2] += starts[key+1]
	}
	places := make([]uint32, starts[count+1])
	eachOwned(func(key, place uint32) {
		places[starts[key+1]] = place
		starts[key+1]++
	})
	return groups{starts, places}
}

func wantedPlaces(keys []uint32, wanted bitSet) bitSet {
	places := newBitSet(len(keys))
	parallel.Spans(len(keys), parallel.Grain, func(from, to int) {
		for ; from < to; from += 32 {
			block := keys[from:min(from+32, to)]
			word := uint32(1<<len(block) - 1)
			for i := 0; wanted != nil && i < len(block); i++ {
				if !wanted.has(block[i]) {
					word &^= 1 << i
				}
			}
			places[from/32] = word
		}
	})
	return places
}

// of returns the places of a key, in order.
func (g *groups) of(key int) []uint32 { return g.places[g.starts[key]:g.starts[key+1]] }
