package gltf

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

func TestTreePlacesSharedMeshes(t *testing.T) {
	model := open(t, quad().text(quadMeshes+`,"scenes":[{"nodes":[2]}],"nodes":[
		{"mesh":0,"matrix":[1,0,0,0, 0,1,0,0, 0,0,1,0, 1,0,0,1]},
		{"mesh":0,"matrix":[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1],"scale":[0,1,1]},
		{"children":[0,1],"translation":[0,0,5],"rotation":[0,0,1,1],"scale":[2,1,1]}]`), nil)
	got := scene.NewPose(model).Instances
	if len(got) != 2 || got[0].Mesh != got[1].Mesh {
		t.Fatalf("got %+v, want two instances of one mesh", got)
	}
	near(t, "matrix", got[0].World, geom.Matrix{{0, -1, 0, 0}, {2, 0, 0, 2}, {0, 0, 1, 5}})
	near(t, "parts", got[1].World, geom.Matrix{{0, -1, 0, 0}, {0, 0, 0, 0}, {0, 0, 1, 5}})
}

func TestWhichNodesAreDrawn(t *testing.T) {
	const nodes = `"nodes":[{"name":"a","mesh":0,"children":[1,1]},{"name":"b","mesh":0},{"name":"c","mesh":0},
		{"name":"d","mesh":0,"children":[4],"extensions":{"KHR_node_visibility":{"visible":false}}},{"name":"e","mesh":0}],`
	for scenes, want := range map[string]string{
		``: "acb",
		`"scenes":[{"nodes":[2,3]},{"nodes":[0]}],`:            "c",
		`"scenes":[{"nodes":[2]},{"nodes":[0]}],"scene":1,`:    "ab",
		`"scenes":[{},{"nodes":[3]},{"nodes":[2]}],"scene":0,`: "c",
		`"scenes":[{}],`:                "acb",
		`"scenes":[{"nodes":[0,1,0]}],`: "ab",
	} {
		var got string
		for _, n := range open(t, quad().text(scenes+nodes+quadMeshes), nil).Nodes {
			if len(n.Meshes) > 0 {
				got += n.Name
			}
		}
		equal(t, scenes, got, want)
	}
}

func TestBrokenTreesNameThePlaceAndCause(t *testing.T) {
	for want, body := range map[string]string{
		"node 0 is its own ancestor":             `"nodes":[{"children":[0]}]`,
		"node 1 is its own ancestor":             `"nodes":[{},{"children":[0,2]},{"children":[1]}]`,
		"node 2 has more than one parent":        `"nodes":[{"children":[2]},{"children":[2]},{}]`,
		"children of node 0: there is no node 4": `"nodes":[{"children":[4]}]`,
		"scene 0: there is no node 1":            `"nodes":[{}],"scenes":[{"nodes":[1]}]`,
		"there is no scene 1":                    `"scene":1,"scenes":[{}]`,
		"node 0: there is no mesh 1":             `"nodes":[{"mesh":1}]`,
	} {
		refuses(t, quad().text(body+","+quadMeshes), nil, want)
	}
}

func instanced(attributes string) string {
	return `{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{` + attributes + `}}}}`
}

func TestInstancing(t *testing.T) {
	f := quad()
	attributes := fmt.Sprintf(`"TRANSLATION":%d,"ROTATION":%d`,
		add(f, "VEC3", "", floats(1, 2, 3, 4, 5, 6)), add(f, "VEC4", normalized, []int8{0, 0, 0, 127, 0, 0, 90, 90}))
	copies := open(t, f.text(quadMeshes+`,"nodes":[`+instanced(attributes)+`]`), nil).Nodes[0].Copies
	equal(t, "count", len(copies), 2)
	near(t, "first", copies[0], geom.Translation(geom.V(1, 2, 3)))
	near(t, "second", copies[1], geom.Matrix{{0, -1, 0, 4}, {1, 0, 0, 5}, {0, 0, 1, 6}})
	refuses(t, f.text(quadMeshes+`,"nodes":[`+instanced(attributes+`,"SCALE":0`)+`]`), nil,
		"node 0: instancing: accessor 0 has 4 elements for 2 instances")
}

// rig returns a square whose upper half hangs on a joint outside the scene, with one morph target and the animations.
func rig(f *fixture, animations string) string {
	return fmt.Sprintf(`"scenes":[{"nodes":[0]}],
		"nodes":[{"mesh":0,"skin":0,"translation":[9,9,9]},{"matrix":[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,3,1]},{"children":[1]}],
		"meshes":[{"weights":[0.5],"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":%d,"WEIGHTS_0":%d},
			"indices":1,`+
		`"targets":[{"POSITION":0}]}]}],
		"skins":[{"joints":[2,1],"inverseBindMatrices":%d}],"animations":[%s]`,
		add(f, "VEC4", "", []uint8{0, 255, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1}),
		add(f, "VEC4", normalized, []uint8{255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 0, 0, 0, 255}),
		add(f, "MAT4", "", floats(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -1,
			1)), animations)
}

func TestSkinAndMorphInTheStoredPose(t *testing.T) {
	f := quad()
	equal(t, "bounds", scene.NewPose(open(t, f.text(rig(f, "")), nil)).Bounds(), geom.Box{Max: geom.V(3, 3, 2)})
}

func clip(target, interpolation string, input, output int) string {
	return fmt.Sprintf(`{"name":"clip","channels":[{"sampler":0,"target":{%s}}],"samplers":[{"interpolation":%q,"input":%d,"output":%d}]}`,
		target, interpolation, input, output)
}

func TestChannels(t *testing.T) {
	f, keys, six := quad(), floats(0, 2), floats(1, 2, 3, 4, 5, 6)
	times, vectors, scalars := add(f, "SCALAR", "", keys), add(f, "VEC3", "", six), add(f, "SCALAR", "", six)
	turns := add(f, "VEC4", normalized, []int16{0, 0, 0, 32767, 0, -32767, 0, 0})
	const joint = 2 // the file's node 1, after its parent
	for text, want := range map[string]scene.Channel{
		clip(`"node":1,"path":"translation"`, "STEP", times, vectors): {Node: joint, Interpolation: scene.Step, Times: keys,
			Values: six},
		clip(`"node":1,"path":"rotation"`, "LINEAR", times, turns): {Node: joint, Property: scene.Rotation, Times: keys,
			Values: floats(0, 0, 0, 1, 0, -1, 0, 0)},
		clip(`"node":0,"path":"weights"`, "CUBICSPLINE", times, scalars): {Property: scene.Weights, Interpolation: scene.Cubic,
			Times: keys, Values: six},
		clip(`"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":"/nodes/1/scale"}}`, "", times, vectors): {
			Node: joint, Property: scene.Scale, Times: keys, Values: six,
		},
	} {
		equal(t, text, open(t, f.text(rig(f, text)), nil).Animations, []scene.Animation{{Name: "clip", Channels: []scene.Channel{want}}})
	}
	const scale = `"node":1,"path":"scale"`
	for text, warnings := range map[string][]string{
		clip(`"node":1,"path":"weights"`, "", times, scalars): nil,
		clip(`"path":"pointer"`, "", times, scalars):          nil,
		clip(`"node":7,"path":"scale"`, "", times, vectors): {
			"animation 0, channel 0 is left out: there is no node 7",
		},
		clip(scale, "BEZIER", times, vectors):                                           {`unknown interpolation "BEZIER"`},
		clip(scale, "", scalars, vectors):                                               {"6 numbers for 6 keys"},
		clip(scale, "", add(f, "SCALAR", "", floats(2, 1)), vectors):                    {"not in order"},
		clip(scale, "", add(f, "SCALAR", "", floats(0, float32(math.Inf(1)))), vectors): {"not finite"},
	} {
		equal(t, text, len(open(t, f.text(rig(f, text)), nil, warnings...).Animations[0].Channels), 0)
	}
}

func TestDecomposeUndoesCompose(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vector := func() geom.Vec3 { return geom.V(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()) }
	for i := range 200 {
		m := geom.Compose(vector(), geom.AxisAngle(vector(), float64(i)*math.Pi/10), vector())
		var p scene.Parts
		p.Translation, p.Rotation, p.Scale = m.Decompose()
		near(t, "matrix", geom.Compose(p.Translation, p.Rotation, p.Scale), m)
	}
}

func TestASharedSkinCountsOnce(t *testing.T) {
	const count = 3000
	f := quad()
	mesh := only(`"attributes":{"POSITION":0,"JOINTS_0":%d,"WEIGHTS_0":%d},"indices":1`,
		add(f, "VEC4", "", make([]uint8, 16)), add(f, "VEC4", normalized, make([]uint8, 16)))
	s := open(t, f.text(mesh+`,"nodes":[`+repeated(`{"mesh":0,"skin":0}`, count)+`],"skins":[{"joints":[`+repeated("0", count)+`]}]`), nil)
	equal(t, "joints", len(s.Nodes[count-1].Skin.Joints), count)
}
