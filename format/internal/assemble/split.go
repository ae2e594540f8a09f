package assemble

import (
	"example.com/termrast/internal/grow"
)

// maxVariants bounds the search among one vertex's variants. Past it a variant
// may be made twice, which costs memory but changes no picture.
const maxVariants = 16

// Splitter makes a vertex for each pair of a source vertex and a key, for
// formats that give attributes to corners or faces. The zero value is ready.
type Splitter[Key comparable] struct {
	// Sources and Keys hold the pair of each vertex made.
	Sources []uint32
	Keys    []Key
	// newest starts a list of each source's variants, and older goes on with it. Both count from 1.
	newest, older []uint32
}

// Vertex returns the vertex for the pair.
func (s *Splitter[Key]) Vertex(source uint32, key Key) uint32 {
	if int(source) >= len(s.newest) {
		s.newest = grow.By(s.newest, int(source)+1-len(s.newest))
		s.newest = s.newest[:cap(s.newest)]
	}
	for v, tries := s.newest[source], 0; v != 0 && tries < maxVariants; v, tries = s.older[v-1], tries+1 {
		if s.Keys[v-1] == key {
			return v - 1
		}
	}
	s.Sources = append(grow.By(s.Sources, 1), source)
	s.Keys = append(grow.By(s.Keys, 1), key)
	s.older = append(grow.By(s.older, 1), s.newest[source])
	s.newest[source] = uint32(len(s.Keys))
	return s.newest[source] - 1
}

// Replace replaces each source with the vertex for it and its key.
func (s *Splitter[Key]) Replace(sources []uint32, keys []Key) {
	const batch = 512
	for ; len(sources) > 0; sources, keys = sources[min(batch, len(sources)):], keys[min(batch, len(keys)):] {
		part := sources[:min(batch, len(sources))]
		// Reading ahead in a loop with no branch to mispredict lets the cache misses overlap.
		var ahead [batch]uint32
		var aheadKeys [batch]Key
		for i, source := range part {
			if int(source) < len(s.newest) && len(s.Keys) > 0 {
				ahead[i] = s.newest[source]
				aheadKeys[i] = s.Keys[max(ahead[i], 1)-1]
			}
		}
		for i, source := range part {
			if ahead[i] != 0 && aheadKeys[i] == keys[i] {
				part[i] = ahead[i] - 1
			} else {
				part[i] = s.Vertex(source, keys[i])
			}
		}
	}
}

// Reserve is the function of that name for the vertices that a block has added.
func (s *Splitter[Key]) Reserve(added int, f Forecast) {
	s.Sources, s.Keys, s.older = Reserve(s.Sources, added, f), Reserve(s.Keys, added, f), Reserve(s.older, added, f)
}
