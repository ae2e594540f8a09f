//go:build unix

package kernel

import (
	"math"
	"runtime/debug"
	"slices"
	"testing"

	"example.com/termrast/geom"
)

func TestGathersReadNothingPastAList(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	m := newMaker(&arena{t: t}, 0, true)
	for _, spare := range []int{0, 1} {
		for _, n := range []int{1, Widest - 1, Widest, 3*Widest + 5, MaxGathered} {
			vectors, indices := elements[geom.Vec3f](m, 7+spare)[:7], indicesBelow(m, 3*n, 7)
			indices[0] = 6
			var (
				columns Columns
				corners [3]Columns
			)
			columns.Gather(vectors, indices[:n])
			GatherCorners(&corners, vectors, indices)
			for i, index := range indices {
				if want := Vec(vectors[index]); corners[i%3].at(i/3) != want || i < n && columns.at(i) != want {
					t.Fatalf("index %d of %d gives %v as a corner, want %v", i, 3*n, corners[i%3].at(i/3), want)
				}
			}
		}
	}
}

func TestGatherPanicsOnAnIndexOutOfRange(t *testing.T) {
	for _, index := range []uint32{7, 1 << 31} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("index %d of 7 vectors was taken", index)
				}
			}()
			new(Columns).Gather(make([]geom.Vec3f, 7, 20), append(make([]uint32, 2*Widest), index))
		}()
	}
}

func TestMagnitudesFindsEachPlace(t *testing.T) {
	for place := range 2*Widest + 3 {
		vectors := slices.Repeat([]geom.Vec3f{{X: 1, Z: -2}}, 2*Widest+3)
		vectors[place] = geom.Vec3f{X: -1e-30, Z: float32(math.Inf(-1))}
		if least, most := Magnitudes(vectors); least != 1e-30 || !math.IsInf(float64(most), 1) {
			t.Errorf("with the extremes at %d, the magnitudes run from %v to %v", place, least, most)
		}
	}
}
