package mesh

// groups lists, for each key, the places in a slice that hold it, in compressed sparse rows. A counting sort makes it.
type groups struct{ starts, places []uint32 }

// groupBy groups the places of the keys that are below count.
func groupBy(keys []uint32, count int) groups {
	eachOwned := func(do func(key, place uint32)) {
		byOwner(count, func(from, count uint32) {
			for place, key := range keys {
				if key-from < count {
					do(key, uint32(place))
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
	touch(places)
	eachOwned(func(key, place uint32) {
		places[starts[key+1]] = place
		starts[key+1]++
	})
	return groups{starts, places}
}

// between returns the places of each key from one up to another, in order.
func (g *groups) between(from, to int) []uint32 { return g.places[g.starts[from]:g.starts[to]] }
