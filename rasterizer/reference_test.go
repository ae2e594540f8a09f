package rasterizer

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/internal/srgb"
	"example.com/termrast/scene"
)

// referenceFill paints a triangle, given in 1/256 pixels, by the top-left rule.
func referenceFill(picture *framebuffer.Buffer, p [3]image.Point, c color.RGBA) {
	side := func(a, b, p image.Point) int { return (b.X-a.X)*(p.Y-a.Y) - (b.Y-a.Y)*(p.X-a.X) }
	if side(p[0], p[1], p[2]) < 0 {
		p[1], p[2] = p[2], p[1]
	}
	inside := func(a, b, sample image.Point) bool {
		top, left := a.Y == b.Y && b.X > a.X, b.Y < a.Y
		return side(a, b, sample) > 0 || side(a, b, sample) == 0 && (top || left)
	}
	for y := range picture.Height() {
		for x := range picture.Width() {
			if s := image.Pt(256*x+128, 256*y+128); inside(p[0], p[1], s) && inside(p[1], p[2], s) && inside(p[2], p[0], s) {
				picture.SetRGBA(x, y, c)
			}
		}
	}
}

func TestCoverageEqualsTheReference(t *testing.T) {
	onEachLevel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 1))
		for round := range 25 {
			// Every other round puts corners on half pixels, so that edges run through samples.
			step, reach := []int{1, 128}[round%2], []int{2, 12, 100, 3000}[round/2%4]*256
			side, layers := 256, 25
			if round == 24 { // so large a picture has the tallest tiles, and these edges near the guard band's limit
				side, layers, reach = 2048, 6, 5500*256
			}
			want, mesh := framebuffer.New(side, side), &scene.Mesh{}
			for layer := range layers {
				c, center := randomColor(random), image.Pt(random.IntN(side*256), random.IntN(side*256))
				var p [3]image.Point
				for k := range p {
					p[k] = center.Add(image.Pt(random.IntN(2*reach)-reach, random.IntN(2*reach)-reach)).Div(step).Mul(step)
					if k == 2 && layer%3 == 0 {
						p[k] = p[1].Add(image.Pt(256, 128)) // a sliver
					}
					mesh.Indices, mesh.Colors = append(mesh.Indices, uint32(len(mesh.Indices))), append(mesh.Colors, c)
					mesh.Positions = append(mesh.Positions,
						geom.V(float64(p[k].X)/float64(side*128)-1, 1-float64(p[k].Y)/float64(side*128), float64(layer)).Narrow())
				}
				referenceFill(want, p, color.RGBA(c))
			}
			if wrong := differing(draw(t, scene.New(mesh), side, side, headOn, Options{Shading: Unlit}), want, 1); wrong > 0 {
				t.Fatalf("round %d: %d pixels differ", round, wrong)
			}
		}
	})
}

// hit is where a ray meets a triangle. Its normal faces the ray, and its colour is interpolated from the vertices'.
type hit struct {
	distance float64
	normal   geom.Vec3
	color    color.RGBA
}

// referenceHit returns the nearest triangle along a ray, or an infinite distance.
func referenceHit(pose *scene.Pose, ray geom.Ray, opt Options) hit {
	nearest := hit{distance: math.Inf(1)}
	for _, in := range pose.Instances {
		for first := 0; first < len(in.Mesh.Indices); first += 3 {
			var p, light [3]geom.Vec3
			for k, index := range in.Mesh.Indices[first:][:3] {
				p[k] = in.World.Point(in.Positions[index].Wide()).Sub(ray.Origin)
				if len(in.Mesh.Colors) > 0 {
					c := in.Mesh.Colors[index]
					light[k] = geom.Vec3f{X: srgb.Decode(c.R), Y: srgb.Decode(c.G), Z: srgb.Decode(c.B)}.Wide()
				}
			}
			w := geom.V(p[1].Cross(p[2]).Dot(ray.Direction), p[2].Cross(p[0]).Dot(ray.Direction), p[0].Cross(p[1]).Dot(ray.Direction))
			sum := w.X + w.Y + w.Z
			w = w.Scale(1 / sum)
			blend := func(v [3]geom.Vec3) geom.Vec3 { return v[0].Scale(w.X).Add(v[1].Scale(w.Y)).Add(v[2].Scale(w.Z)) }
			distance, left := blend(p).Dot(ray.Direction), opt.Cull == CullBack && sum*in.World.Det() > 0
			left = left || opt.Section.Height(ray.Origin.Add(blend(p))) > 0
			if min(w.X, w.Y, w.Z) >= 0 && distance > 0 && distance < nearest.distance && !left {
				c := blend(light).Narrow()
				nearest = hit{distance, p[1].Sub(p[0]).Cross(p[2].Sub(p[0])).Scale(-sum).Unit(), encoded(c.X, c.Y, c.Z)}
			}
		}
	}
	return nearest
}

// soup returns crossing triangles of all sizes, drawn twice: as they are and mirrored.
func soup(random *rand.Rand) *scene.Scene {
	mesh := &scene.Mesh{}
	for i := range 300 {
		center, size := randomVec(random), math.Pow(0.7, float64(i%40/3))*2
		for range 3 {
			mesh.Indices, mesh.Colors = append(mesh.Indices, uint32(len(mesh.Indices))), append(mesh.Colors, randomColor(random))
			mesh.Positions = append(mesh.Positions, center.Add(randomVec(random).Scale(size)).Narrow())
		}
	}
	s := scene.New(mesh)
	s.Nodes[0].Copies = []geom.Matrix{geom.Identity(),
		geom.Compose(geom.V(1, 0, 0), geom.AxisAngle(randomVec(random), 1), geom.V(-1, 0.5, 1))}
	return s
}

func TestPerspectiveAndClippingEqualTheReference(t *testing.T) {
	const width, height = 75, 50
	random := rand.New(rand.NewPCG(2, 2))
	for round := range 12 {
		s := soup(random)
		// The nearer eyes are among the triangles.
		cam := camera.Camera{Eye: randomVec(random).Unit().Scale([]float64{0.5, 2, 12}[round%3]), FOV: 60}
		opt := Options{Shading: Unlit, Cull: Cull(round % 2)}
		if round >= 9 {
			// The eye is on the side that stays, from which no cap shows.
			opt.Section = geom.Plane{Normal: cam.Eye.Scale(-1).Add(randomVec(random).Scale(0.1))}
		}
		want, pose := framebuffer.New(width, height), scene.NewPose(s)
		for i := range width * height {
			x, y := i%width, i/width
			want.SetRGBA(x, y, referenceHit(pose, cam.Ray((float64(x)+0.5)/width, (float64(y)+0.5)/height, want.Aspect()), opt).color)
		}
		onEachLevel(t, func(t *testing.T) {
			// Snapping moves an edge across a few samples.
			if wrong := differing(draw(t, s, width, height, cam, opt), want, 3); wrong > width*height/200 || covered(want) < 300 {
				t.Errorf("round %d: %d of %d pixels differ", round, wrong, covered(want))
			}
		})
	}
}
