// Package gltf reads glTF 2.0, as JSON or in a GLB container.
//
// Only what the default scene uses is decoded, and only once. Since a few bytes
// of JSON can use the same data again, each use counts against the source's
// limit on unpacked bytes, and so does all that is allocated on a count's word.
//
// A fault in geometry or in the node tree is an error. A fault that costs only
// a texture, a vertex attribute or an animation channel is a warning.
package gltf

import (
	"image/color"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/termrast/format/internal/draco"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// A reader holds a document and all that has been decoded from it.
type reader struct {
	src *source.Source
	doc *document
	// binary is the GLB's BIN chunk, or nil. Unless accessors are tiny, it stays in the file, and they read it a batch at a time.
	binary *io.SectionReader
	// unread is set if such a read fails, which makes all else meaningless.
	unread atomic.Pointer[error]

	files          cache[string, []byte]
	buffers, views cache[ref, []byte]
	streams        cache[ref, *draco.Mesh]

	indices    cache[ref, []uint32]
	numbers    cache[numbersKey, []float32]
	vectors    cache[origin, []geom.Vec3f]
	tangents   cache[origin, []scene.Tangent]
	offsets    cache[ref, []geom.Vec3f]
	uvs        cache[origin, []scene.UV]
	colors     cache[origin, []color.NRGBA]
	influences cache[[2]origin, []scene.Influence]
	copies     cache[instanceAttributes, []geom.Matrix]

	skins     cache[ref, *scene.Skin]
	materials cache[ref, surface]
	converted cache[glossinessKey, convertedTextures]
	images    cache[pictureKey, *scene.Texture]
}

// Read returns the default scene of a .gltf or .glb file, or another if that is empty.
func Read(src *source.Source) (*scene.Scene, error) {
	r := &reader{src: src}
	model, err := r.read()
	if unread := r.unread.Load(); unread != nil {
		return nil, *unread
	}
	return model, err
}

func (r *reader) read() (*scene.Scene, error) {
	if err := r.parse(); err != nil {
		return nil, err
	}
	if err := r.checkExtensions(); err != nil {
		return nil, err
	}
	tree, err := r.doc.tree()
	if err != nil {
		return nil, err
	}
	meshes, err := r.meshes(tree.drawn)
	if err != nil {
		return nil, err
	}
	nodes, err := r.nodes(tree, meshes)
	if err != nil {
		return nil, err
	}
	model := &scene.Scene{Nodes: nodes, Cameras: r.cameras(tree), Up: geom.Y, Backward: r.doc.Extensions.VRM != nil, Unit: "m"}
	model.Animations = r.animations(tree, nodes)
	addCombinedClip(model, strings.Contains(string(r.doc.Asset.Generator), "Blender"))
	if !slices.ContainsFunc(nodes, func(n scene.Node) bool { return len(n.Meshes) > 0 }) {
		if err := r.addSkeleton(tree, model); err != nil {
			return nil, err
		}
	}
	return model, r.src.Context().Err()
}

// spend counts items of size bytes against the limit. It also fails once the reading is cancelled.
func (r *reader) spend(items, size int) error {
	if err := r.src.Context().Err(); err != nil {
		return err
	}
	return r.src.Unpack(int64(items) * int64(size))
}

// A cache computes each value once, however many goroutines ask for it.
type cache[K comparable, V any] struct {
	mutex   sync.Mutex
	entries map[K]*entry[V]
}

type entry[V any] struct {
	once  sync.Once
	value V
	err   error
}

func (c *cache[K, V]) get(key K, compute func() (V, error)) (V, error) {
	c.mutex.Lock()
	e := c.entries[key]
	if e == nil {
		if c.entries == nil {
			c.entries = map[K]*entry[V]{}
		}
		e = new(entry[V])
		c.entries[key] = e
	}
	c.mutex.Unlock()
	e.once.Do(func() { e.value, e.err = compute() })
	return e.value, e.err
}
