package format

import (
	"bytes"
	"image"
	"image/png"
	"testing"
	"testing/fstest"

	"example.com/termrast/scene"
)

func TestLargeTexturesComeAfterAPreview(t *testing.T) {
	for side, want := range map[int]int{16: 0, 2048: 1} {
		var picture bytes.Buffer
		if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, side, side))); err != nil {
			t.Fatal(err)
		}
		files := fstest.MapFS{
			"a.obj": {Data: []byte("mtllib a.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")},
			"a.mtl": {Data: []byte("newmtl skin\nmap_Kd a.png\n")}, "a.png": {Data: picture.Bytes()},
		}
		var previews []*scene.Scene
		file, err := OpenFS(t.Context(), files, "a.obj", Options{Preview: func(s *scene.Scene) { previews = append(previews, s) }})
		if err != nil || len(previews) != want || file.meshes()[0].Material.BaseColorMap.Texture.Image.Rect.Dx() != side {
			t.Fatalf("%d pixels a side: %d previews, %v", side, len(previews), err)
		}
		for _, s := range previews {
			if m := s.Nodes[0].Meshes[0]; m.Count() != 1 || m.Material.BaseColorMap != nil || s.Validate() != nil {
				t.Errorf("the preview has %+v", m.Material)
			}
		}
	}
}
