package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// randomSlivers returns triangles of about one length that reach into a tile. Some have corners on samples.
func randomSlivers(random *rand.Rand, length int32) *Triangles {
	var slivers Triangles
	within := func(reach int32) int32 { return random.Int32N(2*reach+1) - reach }
	for i := range MaxTriangles {
		middle := point{random.Int32N(TileWidth * Subpixels), random.Int32N(TileHeight * Subpixels)}
		half := point{within(length), within(length)}
		if i%4 == 0 {
			middle, half = point{middle.x &^ 255, middle.y &^ 255}, point{half.x &^ 255, half.y &^ 255 * int32(i/4%2)}
		}
		along, width := within(2), 1+Subpixels*Subpixels/4/length
		third := point{middle.x + half.x*along/2 + within(width), middle.y + half.y*along/2 + within(width)}
		for k, p := range []point{middle.minus(half), {middle.x + half.x, middle.y + half.y}, third} {
			slivers.X[(k+i)%3][i], slivers.Y[(k+i)%3][i] = p.x, p.y
		}
	}
	return &slivers
}

func TestSliversAreCulledOnlyIfTheyCoverNothing(t *testing.T) {
	random, window, facing := rand.New(rand.NewPCG(3, 3)), Window{Width: TileWidth, Height: TileHeight}, Facing{Back: 1, FrontBias: 1}
	missing, culled, target := 0, 0, &Target{Stride: TileWidth}
	for round := range 200 {
		var survivors, kept Triangles
		var patches TriangleSetup
		n, _, longest := CullTriangles(&survivors, randomSlivers(random, 600<<(round%10)), &window, &facing, MaxTriangles)
		numbers := kept.Number[:CullSlivers(&kept, &survivors, int(longest/Subpixels)+1, n)]

		// Each is nearer than those before, so it passes wherever it covers a sample.
		for i := range 3 * n {
			survivors.Depth[i%3][i/3] = float32(round*MaxTriangles + i/3 + 1)
		}
		Setup(&patches, &survivors, &window, &Facing{FrontBias: 1}, n)
		SetLimits(&patches, &survivors, &window, n)
		Fill(target, &patches, n)
		for _, i := range target.Passed[:target.Count] {
			if !slices.Contains(numbers, survivors.Number[i]) {
				t.Fatalf("round %d: sliver %d covers a sample, but is culled", round, survivors.Number[i])
			}
		}
		missing, culled = missing+n-int(target.Count), culled+n-len(numbers)
	}
	if culled < missing/2 || missing < 1000 {
		t.Errorf("%d are culled of %d that cover nothing", culled, missing)
	}
}

func TestSliversHaveTheDepthOfTheirPlane(t *testing.T) {
	random, window, covered := rand.New(rand.NewPCG(4, 4)), Window{Width: TileWidth, Height: TileHeight}, 0
	plane := func(x, y int32) float32 { return 1 + 1e-5*float32(x) + 0.7e-5*float32(y) }
	for range 200 {
		var patches TriangleSetup
		target, slivers := &Target{Stride: TileWidth}, randomSlivers(random, 20_000)
		for i := range MaxTriangles {
			for k := range 3 {
				slivers.Depth[k][i] = plane(slivers.X[k][i], slivers.Y[k][i])
			}
		}
		Setup(&patches, slivers, &window, &Facing{FrontBias: 1}, MaxTriangles)
		SetLimits(&patches, slivers, &window, MaxTriangles)
		Fill(target, &patches, MaxTriangles)
		for i, depth := range target.Opaque.Depth[:TileSamples] {
			if want := plane(int32(i%TileWidth*Subpixels), int32(i/TileWidth*Subpixels)); depth != 0 && abs(depth-want) > 2e-6 {
				t.Fatalf("sample %d has the depth %v, want %v", i, depth, want)
			} else if depth != 0 {
				covered++
			}
		}
	}
	if covered < 1000 {
		t.Errorf("only %d samples are covered", covered)
	}
}
