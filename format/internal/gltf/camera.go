package gltf

import (
	"cmp"
	"math"
	"strconv"

	"example.com/termrast/scene"
)

type camera struct {
	Name        label  `json:"name"`
	Type        string `json:"type"`
	Perspective struct {
		YFov float64 `json:"yfov"`
	} `json:"perspective"`
	Orthographic struct {
		// YMag is half of the height that is seen.
		YMag float64 `json:"ymag"`
	} `json:"orthographic"`
}

// cameras returns one for each node of the scene that holds a camera, in the file's order.
func (r *reader) cameras(t *tree) (cameras []scene.Camera) {
	for i := range r.doc.Nodes {
		n := &r.doc.Nodes[i]
		if !t.drawn[i] || n.Camera == none {
			continue
		}
		from, err := lookUp(r.doc.Cameras, "camera", n.Camera)
		if err != nil {
			r.src.Warnf("node %d: %v", i, err)
			continue
		}
		c := scene.Camera{Name: cmp.Or(string(from.Name), string(n.Name), "Camera "+strconv.Itoa(len(cameras)+1)), Node: t.position[i]}
		if from.Type == "orthographic" {
			c.Height = 2 * math.Abs(from.Orthographic.YMag)
		} else {
			c.FieldOfView = from.Perspective.YFov
		}
		if c.FieldOfView > 0 && c.FieldOfView < math.Pi || c.Height > 0 && c.Height <= scene.MaxTransform {
			cameras = append(cameras, c)
		} else {
			r.src.Warnf("camera %v is left out: its yfov or ymag is out of range", n.Camera)
		}
	}
	return cameras
}
