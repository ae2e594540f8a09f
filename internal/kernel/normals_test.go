package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/geom"
)

func TestPackedNormalsHideNoStray(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	direction := func() geom.Vec3 {
		return geom.V(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()).Unit()
	}
	for range 200 {
		var (
			faces   Faces
			normals Columns
			packed  [MaxGathered]uint32
			corners [MaxGathered + Widest]uint32
		)
		for i := range MaxGathered {
			faces.Normal.set(i, Vec(direction().Narrow()))
			normals.set(i, Vec(direction().Narrow()))
		}
		least := random.Float32()
		WeighNormals(new([3]Columns), packed[:], &faces, MaxGathered)
		strays := corners[:ListStrays(&corners, packed[:], &normals, 0, least, MaxGathered)]
		for i := range MaxGathered {
			cos, listed := faces.Normal.at(i).dot(normals.at(i)), slices.Contains(strays, uint32(3*i))
			if !listed && cos <= least || listed && cos > least+2*packedError {
				t.Fatalf("a cosine of %v beside %v: listed is %v", cos, least, listed)
			}
		}
	}
}
