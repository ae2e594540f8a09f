package gltf

import (
	"fmt"
	"strings"
	"testing"

	"example.com/termrast/scene"
)

func TestNodesTakeTheirMeshsName(t *testing.T) {
	var names []string
	text := quad().text(`"nodes":[{"mesh":0,"name":"own"},{"mesh":0},{}],"meshes":[{"name":"Piston","primitives":[` + quadPrimitive + `]}]`)
	for _, node := range open(t, text, nil).Nodes {
		names = append(names, node.Name)
	}
	equal(t, "names", names, []string{"own", "Piston", "2"})
}

func TestOnlyVRM0FacesBackward(t *testing.T) {
	for extension, want := range map[string]bool{"VRM": true, "VRMC_vrm": false} {
		equal(t, extension, open(t, quad().text(quadMeshes+`,"extensions":{"`+extension+`":{}}`), nil).Backward, want)
	}
}

func TestCameras(t *testing.T) {
	model := open(t, quad().text(quadMeshes+`,"scenes":[{"nodes":[1,2,3]}],
		"nodes":[{"camera":0},{"mesh":0,"children":[0]},{"camera":1,"name":"Plan"},{"camera":2},{"camera":0}],
		"cameras":[{"name":"Hero","type":"perspective","perspective":{"yfov":0.5}},{"type":"orthographic","orthographic":{"ymag":2}},{}]`),
		nil, "camera 2 is left out")
	equal(t, "cameras", model.Cameras, []scene.Camera{{Name: "Hero", Node: 4, FieldOfView: 0.5}, {Name: "Plan", Node: 1, Height: 4}})
}

func TestBonesAloneAreShownAndMove(t *testing.T) {
	for _, skins := range []string{`"skins":[{"joints":[1,2]}],`, ``} {
		f := new(fixture)
		grow := clip(`"node":1,"path":"scale"`, "", add(f, "SCALAR", "", floats(0, 1)), add(f, "VEC3", "", floats(1, 1, 1, 3, 3, 3)))
		pose := scene.NewPose(open(t, f.text(skins+`"animations":[`+grow+`],
			"nodes":[{"children":[1]},{"children":[2],"translation":[5,0,0]},{"translation":[0,1,0]}]`), nil))
		equal(t, "lines", pose.Inspect().Lines, 12)
		equal(t, "stored", [2]float64{pose.Bounds().Center().X, pose.Bounds().Size().Y}, [2]float64{5, 1})
		pose.Set(0, 0.5)
		equal(t, "moved", pose.Bounds().Size().Y, 2)
	}
}

func TestClipsOfDifferentNodesPlayTogether(t *testing.T) {
	for _, c := range []struct {
		generator string
		nodes     []int
		// want holds the number of channels in each clip.
		want      []int
		byDefault int
	}{
		{"Khronos glTF Blender I/O v4.2.57", []int{0, 1}, []int{1, 1, 2}, 2},
		{"Khronos glTF Blender I/O v4.2.57", []int{0, 0, 1}, []int{1, 1, 1, 2}, 3},
		{"Khronos glTF Blender I/O v4.2.57", []int{0, 0}, []int{1, 1}, 0},
		{"other", []int{0, 1}, []int{1, 1, 2}, 0},
		{"other", []int{0, 0, 1}, []int{1, 1, 1}, 0},
	} {
		f := quad()
		times, values := add(f, "SCALAR", "", floats(0)), add(f, "VEC3", "", floats(1, 2, 3))
		var clips []string
		for _, node := range c.nodes {
			clips = append(clips, clip(fmt.Sprintf(`"node":%d,"path":"scale"`, node), "", times, values))
		}
		var got []int
		body := fmt.Sprintf(`,"nodes":[{"mesh":0},{"mesh":0}],"animations":[%s],"asset":{"generator":%q}`, strings.Join(clips, ","),
			c.generator)
		model := open(t, f.text(quadMeshes+body), nil)
		equal(t, "default", model.DefaultAnimation, c.byDefault)
		for _, animation := range model.Animations {
			got = append(got, len(animation.Channels))
		}
		equal(t, fmt.Sprint(c.generator, c.nodes), got, c.want)
	}
}
