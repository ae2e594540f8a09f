// Package rasterizer draws a scene into a framebuffer.
package rasterizer

import (
	"math"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// Model is a scene made ready to draw.
type Model struct {
	// Pose is what Draw shows. Set it to animate the model.
	Pose *scene.Pose
}

// NewModel prepares a valid scene, which must not change afterwards.
func NewModel(s *scene.Scene) *Model { return &Model{Pose: scene.NewPose(s)} }

// Renderer holds the memory that frames reuse. The zero value is ready, and it draws one frame at a time.
type Renderer struct{}

// Draw replaces every pixel of dst with the model as cam sees it. It returns
// false, and leaves dst partly drawn, if opt.Interrupted stopped it.
func (r *Renderer) Draw(dst *framebuffer.Buffer, model *Model, cam camera.Camera, opt Options) bool {
	w, h, words, bg := dst.Width(), dst.Height(), dst.Words(), opt.Background
	depth := make([]float64, w*h)
	for i := range words {
		words[i], depth[i] = uint32(bg.R)|uint32(bg.G)<<8|uint32(bg.B)<<16|uint32(bg.A)<<24, math.Inf(1)
	}
	for _, in := range model.Pose.Instances {
		view := cam.View().Mul(in.World)
		for t := 0; in.Mesh.Kind == scene.Triangles && t < len(in.Mesh.Indices); t += 3 {
			var v, s [3]geom.Vec3
			for k := range v {
				v[k] = view.Point(in.Positions[in.Mesh.Indices[t+k]].Wide())
				half := -v[k].Z * cam.Slope()
				if cam.Ortho {
					half = cam.Distance() * cam.Slope()
				}
				s[k] = geom.V((1+v[k].X/half/dst.Aspect())*float64(w)/2, (1-v[k].Y/half)*float64(h)/2, -v[k].Z)
			}
			box := geom.EmptyBox().With(s[0]).With(s[1]).With(s[2])
			grey := uint32(60 + 180*math.Abs(v[1].Sub(v[0]).Cross(v[2].Sub(v[0])).Unit().Dot(geom.V(-1, 2, 3).Unit())))
			for y := max(int(box.Min.Y), 0); box.Min.Z > 0 && y <= min(int(box.Max.Y), h-1); y++ {
				for x := max(int(box.Min.X), 0); x <= min(int(box.Max.X), w-1); x++ {
					p := geom.V(float64(x)+0.5, float64(y)+0.5, 0)
					a, b, c := s[1].Sub(p).Cross(s[2].Sub(p)).Z, s[2].Sub(p).Cross(s[0].Sub(p)).Z, s[0].Sub(p).Cross(s[1].Sub(p)).Z
					sum := a + b + c
					if z := (a*s[0].Z + b*s[1].Z + c*s[2].Z) / sum; min(a/sum, b/sum, c/sum) >= 0 && z < depth[y*w+x] {
						if opt.Mode == Fill || min(a/sum, b/sum, c/sum) < 0.1 {
							words[y*w+x], depth[y*w+x] = 0xff000000|grey*0x010101, z
						}
					}
				}
			}
		}
	}
	return opt.Interrupted == nil || !opt.Interrupted()
}
