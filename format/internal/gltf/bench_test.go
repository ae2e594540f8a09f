package gltf

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// terrain returns a fixture whose accessors are the positions, indices, UVs and normals of 2×side×side triangles.
func terrain(side int) *fixture {
	var positions, uvs []float32
	var indices []uint32
	row := uint32(side + 1)
	for i := range row * row {
		u, v := float32(i%row)/float32(side), float32(i/row)/float32(side)
		positions, uvs = append(positions, u, float32(math.Sin(float64(20*u*v))), v), append(uvs, u, v)
		if u < 1 && v < 1 {
			indices = append(indices, i, i+row, i+1, i+1, i+row, i+row+1)
		}
	}
	f := new(fixture)
	add(f, "VEC3", "", positions)
	add(f, "SCALAR", "", indices)
	add(f, "VEC2", "", uvs)
	add(f, "VEC3", "", positions)
	return f
}

var terrainMeshes = only(`"attributes":{"POSITION":0,"TEXCOORD_0":2,"NORMAL":3},"indices":1,"material":0`)

// textured returns a GLB with a PNG and a JPEG of side×side pixels.
func textured(b *testing.B, side int) []byte {
	picture, random := image.NewRGBA(image.Rect(0, 0, side, side)), rand.New(rand.NewPCG(1, 2))
	for i := range side * side {
		x, y, grain := i%side, i/side, random.IntN(6)
		copy(picture.Pix[4*i:], []byte{byte(x/9 + grain), byte(y/7 + grain), byte(x*y>>14 + grain), 255})
	}
	var lossless, lossy bytes.Buffer
	if png.Encode(&lossless, picture) != nil || jpeg.Encode(&lossy, picture, nil) != nil {
		b.Fatal("cannot encode")
	}
	f := terrain(100)
	return f.glb(terrainMeshes +
		fmt.Sprintf(`,"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}},"normalTexture":{"index":1}}],
		"textures":[{"source":0},{"source":1}],"images":[{"bufferView":%d},{"bufferView":%d}]`, f.view(lossy.Bytes(),
			""), f.view(lossless.Bytes(), "")))
}

// assembly returns many animated nodes, each with a small mesh and accessors of its own: mostly JSON.
func assembly(parts int) []byte {
	f := quad()
	times := add(f, "SCALAR", "", floats(0, 1, 2, 3))
	var nodes, meshes, clips []string
	for i := range parts {
		positions := add(f, "VEC3", `,"min":[0.125,0.125,0.125],"max":[7.875,7.875,7.875]`, make([]float32, 12))
		nodes = append(nodes, fmt.Sprintf(`{"name":"part %d","mesh":%[1]d,"translation":[%[1]d.123456,0.654321,-2.718281]}`, i))
		meshes = append(meshes, fmt.Sprintf(`{"primitives":[{"attributes":{"POSITION":%d,"NORMAL":0},"indices":1}]}`, positions))
		clips = append(clips, clip(fmt.Sprintf(`"node":%d,"path":"scale"`, i), "LINEAR", times, positions))
	}
	return f.glb(fmt.Sprintf(`"nodes":[%s],"meshes":[%s],"animations":[%s]`, strings.Join(nodes, ","), strings.Join(meshes, ","),
		strings.Join(clips, ",")))
}

// slivers returns a terrain cut into many primitives over one list of vertices.
func slivers(side int) []byte {
	f := terrain(side)
	primitives := make([]string, side)
	for i := range primitives {
		primitives[i] = fmt.Sprintf(`{"attributes":{"POSITION":0,"NORMAL":3},"indices":%d}`,
			f.accessor(`"bufferView":1,"byteOffset":%d,"componentType":5125,"type":"SCALAR","count":%d`, 24*side*i, 6*side))
	}
	return f.glb(`"meshes":[{"primitives":[` + strings.Join(primitives, ",") + `]}]`)
}

func BenchmarkRead(b *testing.B) {
	const untextured = `,"materials":[{}]`
	for _, c := range []struct {
		name string
		file func() []byte
	}{
		{"small/5k-triangles", func() []byte { return terrain(50).glb(terrainMeshes + untextured) }},
		{"small/512-textures", func() []byte { return textured(b, 512) }},
		{"small/2k-parts", func() []byte { return assembly(2000) }},
		{"large/1M-triangles", func() []byte { return terrain(707).glb(terrainMeshes + untextured) }},
		{"large/10M-triangles", func() []byte { return terrain(2236).glb(terrainMeshes + untextured) }},
		{"large/1M-triangles-base64", func() []byte { return terrain(707).text(terrainMeshes + untextured) }},
		{"large/1M-triangles-in-slivers", func() []byte { return slivers(707) }},
		{"large/4K-textures", func() []byte { return textured(b, 4096) }},
		{"large/20k-parts", func() []byte { return assembly(20000) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			file := c.file()
			b.SetBytes(int64(len(file)))
			b.ReportAllocs()
			for b.Loop() {
				if _, warnings, err := load(file, nil); err != nil || warnings != nil {
					b.Fatal(err, warnings)
				}
			}
		})
	}
}
