package grow

import (
	"slices"
	"testing"
)

// Under the race detector, the runtime also checks that no pointer reaches past its allocation.
func TestAsSharesTheWholeValuesThatFit(t *testing.T) {
	for n := range 8 {
		words := make([]uint32, n)
		triples := As[[3]uint32](words)
		for i := range triples {
			triples[i] = [3]uint32{1, 2, 3}
		}
		if want := append(slices.Repeat([]uint32{1, 2, 3}, n/3), make([]uint32, n%3)...); !slices.Equal(words, want) {
			t.Errorf("got %v, want %v", words, want)
		}
	}
}
