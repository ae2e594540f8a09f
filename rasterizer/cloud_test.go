package rasterizer

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/scene"
)

// hills returns points in no order on a surface over the square from −0.8 to 0.8.
func hills(count int) *scene.Mesh {
	random, m := rand.New(rand.NewPCG(8, 9)), &scene.Mesh{Kind: scene.Points, Positions: make([]geom.Vec3f, count)}
	for i := range m.Positions {
		x, y := 1.6*random.Float32()-0.8, 1.6*random.Float32()-0.8
		m.Positions[i] = geom.Vec3f{X: x, Y: y, Z: x * y * (x - y)}
	}
	return m
}

func TestCloudsKeepEachPointOnce(t *testing.T) {
	crowded, repeated := hills(200_000), hills(150_000)
	for i := range crowded.Positions[:150_000] {
		crowded.Positions[i] = crowded.Positions[i].Scale(1e-4)
	}
	crowded.Positions[7] = geom.Vec3f{X: 3e38, Y: -3e38}
	grow.Fill(repeated.Positions[10:], geom.Vec3f{X: 0.5})
	for name, m := range map[string]*scene.Mesh{"one": hills(1), "few": hills(300), "crowded": crowded, "repeated": repeated} {
		var all []uint32
		built := NewModel(scene.New(m)).meshes[0]
		for i := range built.groups {
			all = append(all, built.groups[i].vertices...)
		}
		if slices.Sort(all); !slices.Equal(all, mesh.Sequence(m.Count())) {
			t.Errorf("%s: the groups do not hold each point once", name)
		}
	}
}

func TestLevelsOfDetailLeaveNoHoleAndLoseNoLonePoint(t *testing.T) {
	m := hills(400_000)
	m.Positions[99], m.Positions[77] = geom.Vec3f{X: 0.93, Y: 0.03}, geom.Vec3f{X: 0.03, Y: 0.03, Z: 0.4}
	model := NewModel(scene.New(m))
	for i := range model.meshes[0].groups { // as in a cloud too large for copies
		model.meshes[0].groups[i].words = nil
	}
	onEachLevel(t, func(t *testing.T) {
		for _, samples := range []int{1, 3} {
			var r Renderer
			picture, target := framebuffer.New(20, 20), Target{Identify: true}
			r.Draw(picture, model, headOn, Options{Samples: samples, Target: &target, Workers: 1})
			inside := image.Rect(3, 3, 17, 17)
			if holes := count(picture, func(at image.Point, c color.RGBA) bool { return at.In(inside) && c.A < 255 }); holes > 0 {
				t.Errorf("%d samples: %d holes", samples, holes)
			}
			for at, want := range map[image.Point]int32{{19, 9}: 99, {10, 9}: 77} {
				if id, _ := target.At(at.X, at.Y); id.Primitive != want {
					t.Errorf("%d samples: %v shows point %d, want %d", samples, at, id.Primitive, want)
				}
			}
			if drawn := len(r.tiles[0].clusters) * kernel.MaxVertices; samples == 1 && drawn > m.Count()/10 {
				t.Errorf("up to %d points were drawn", drawn)
			}
		}
	})
}

func TestSolidCloudShowsItsFront(t *testing.T) {
	m, random := hills(500_000), rand.New(rand.NewPCG(1, 1))
	for i := range m.Positions {
		m.Positions[i].Z = 1.6*random.Float32() - 0.8
	}
	var r Renderer
	model := NewModel(scene.New(m))
	for side := 16; side < 32; side += 3 {
		target := Target{Width: side, Height: side}
		r.Draw(nil, model, headOn, Options{Target: &target})
		for i, depth := range target.Depth {
			inside := image.Pt(i%side, i/side).In(image.Rect(0, 0, side, side).Inset(side/10 + 2))
			if behind := (depth - 0.2) * float32(side) / 2; inside && behind > 8 {
				t.Errorf("at %d pixels, one shows a point %.1f pixels behind the front", side, behind)
			}
		}
	}
}

func TestCloudSpacingAndPointSize(t *testing.T) {
	for _, count := range []int{2_000, 200_000} {
		if ratio := NewModel(scene.New(hills(count))).meshes[0].spacing * math.Sqrt(float64(count)) / 1.6; ratio < 0.9 || ratio > 1.5 {
			t.Errorf("%d points: the spacing is %.2f times the true one", count, ratio)
		}
	}
	lone := &scene.Mesh{Kind: scene.Points, Positions: make([]geom.Vec3f, 1)}
	for size, want := range map[float64]int{0: 4, 0.5: 1, 1.5: 9} {
		if got := covered(draw(t, scene.New(lone), 128, 128, headOn, Options{PointSize: size})); got != want {
			t.Errorf("at size %v a point covers %d pixels, want %d", size, got, want)
		}
	}
}

func BenchmarkCloud(b *testing.B) {
	for _, count := range []int{1_000_000, 20_000_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			model := NewModel(scene.New(hills(count)))
			benchOrbit(b, func() *Model { return model }, Options{}, nil)
		})
	}
}
