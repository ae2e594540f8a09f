package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/scene"
)

// textureInfo is also the schema's normalTextureInfo and occlusionTextureInfo.
type textureInfo struct {
	Index      ref      `json:"index"`
	TexCoord   integer  `json:"texCoord"`
	Scale      *float32 `json:"scale"`
	Strength   *float32 `json:"strength"`
	Extensions struct {
		Transform *textureTransform `json:"KHR_texture_transform"`
	} `json:"extensions"`
}

type textureTransform struct {
	Offset   [2]float32  `json:"offset"`
	Rotation float64     `json:"rotation"`
	Scale    *[2]float32 `json:"scale"`
	TexCoord *integer    `json:"texCoord"`
}

type texture struct {
	Source     ref `json:"source"`
	Sampler    ref `json:"sampler"`
	Extensions struct {
		WebP otherSource `json:"EXT_texture_webp"`
		KTX2 otherSource `json:"KHR_texture_basisu"`
	} `json:"extensions"`
}

type otherSource struct {
	Source ref `json:"source"`
}

// sampler takes any number for a code, as some exporters write −1 for the default.
type sampler struct {
	MagFilter float64 `json:"magFilter"`
	WrapS     float64 `json:"wrapS"`
	WrapT     float64 `json:"wrapT"`
}

type picture struct {
	Name       label  `json:"name"`
	URI        string `json:"uri"`
	BufferView ref    `json:"bufferView"`
}

// The codes of a sampler that differ from its defaults.
const (
	nearest        = 9728
	clampToEdge    = 33071
	mirroredRepeat = 33648
)

// textureMap returns nil for no info. For a texture that cannot be shown it warns, and
// returns a map without one, which [source.Source.FinishTextures] takes off.
func (b *materialBuilder) textureMap(info *textureInfo) *scene.Map {
	if info == nil || info.Index == none {
		return nil
	}
	t, err := lookUp(b.doc.Textures, "texture", info.Index)
	if err != nil {
		b.src.Warnf("material %v: %v", b.at, err)
		return new(scene.Map)
	}
	m, set := new(scene.Map), info.TexCoord
	if transform := info.Extensions.Transform; transform != nil {
		m.Transform, set = transform.rows(), or(transform.TexCoord, set)
	}
	if !slices.Contains(b.uvSets, set) && len(b.uvSets) == len(scene.Mesh{}.UVs) {
		b.src.Warnf("material %v: texture %v is left out: it needs a third set of texture coordinates", b.at, info.Index)
		return new(scene.Map)
	}
	m.Texture, err = b.texture(t)
	if err != nil {
		b.src.Warnf("texture %v is left out: %v", info.Index, err)
	}
	if m.Texture == nil {
		return new(scene.Map)
	}
	m.UVSet = slices.Index(b.uvSets, set)
	if m.UVSet < 0 {
		m.UVSet, b.uvSets = len(b.uvSets), append(b.uvSets, set)
	}
	if s, err := lookUp(b.doc.Samplers, "sampler", t.Sampler); err == nil {
		m.WrapU, m.WrapV, m.Nearest = wraps[s.WrapS], wraps[s.WrapT], s.MagFilter == nearest
	}
	return m
}

// wraps gives [scene.Repeat] for any other code.
var wraps = map[float64]scene.Wrap{clampToEdge: scene.Clamp, mirroredRepeat: scene.Mirror}

// rows scales, turns counter-clockwise as seen in the picture, where V runs down, and then offsets.
func (t *textureTransform) rows() *[2][3]float32 {
	scale := or(t.Scale, [2]float32{1, 1})
	sin, cos := float32(math.Sin(t.Rotation)), float32(math.Cos(t.Rotation))
	return &[2][3]float32{{cos * scale[0], sin * scale[1], t.Offset[0]}, {-sin * scale[0], cos * scale[1], t.Offset[1]}}
}

// texture returns the first of a texture's pictures that can be read. It returns nil with no error if the source has warned.
func (r *reader) texture(t *texture) (*scene.Texture, error) {
	err := errors.New("it has no picture in a format that is read")
	var found *scene.Texture
	for _, at := range [...]ref{t.Extensions.KTX2.Source, t.Source, t.Extensions.WebP.Source} {
		if at != none && found == nil {
			found, err = r.image(at)
		}
	}
	return found, err
}

// A pictureKey makes one picture of the images that name the same buffer view.
type pictureKey struct{ view, image ref }

func (r *reader) image(at ref) (*scene.Texture, error) {
	p, err := lookUp(r.doc.Images, "image", at)
	if err != nil {
		return nil, err
	}
	key := pictureKey{view: p.BufferView}
	if key.view == none {
		key.image = at
	}
	return r.images.get(key, func() (*scene.Texture, error) {
		var data []byte
		switch {
		case p.BufferView != none:
			data, err = r.load(r.view(p.BufferView))
		case hasScheme(p.URI, "data:"):
			data, err = decodeDataURI(p.URI)
		case p.URI == "":
			err = errors.New("it has neither a uri nor a buffer view")
		default:
			return r.imageFile(p.URI)
		}
		if err != nil {
			return nil, within("image", at, err)
		}
		return r.src.DecodeTexture(cmp.Or(string(p.Name), "image "+at.String()), data), nil
	})
}

// imageFile looks near the model, even for a picture named by a URL.
func (r *reader) imageFile(uri string) (*scene.Texture, error) {
	for _, name := range [...]string{source.Unescape(uri), uri} {
		if r.src.HasTexture(".", name) {
			return r.src.Texture(".", name), nil
		}
	}
	if isRemote(uri) {
		return nil, fmt.Errorf("%s: %w", source.Quote(uri), errRemote)
	}
	return r.src.Texture(".", source.Unescape(uri)), nil
}
