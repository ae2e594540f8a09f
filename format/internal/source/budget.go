package source

import (
	"image"
	"sync"

	"example.com/termrast/internal/downsample"
	"example.com/termrast/scene"
)

// textureBudget holds a model's textures within a number of pixels by halving
// the largest. The result does not depend on the order in which they come.
type textureBudget struct {
	mutex    sync.Mutex
	textures []*scene.Texture
	// pixels is the sum of all textures, and stays within limit.
	pixels, limit int64
	// largest bounds each texture. It starts at limit, and is quartered whenever the sum passes that.
	largest int64
}

// add gives a texture its picture, and may replace the pictures of others.
func (b *textureBudget) add(texture *scene.Texture, picture *image.NRGBA) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	texture.Image = picture
	b.textures = append(b.textures, texture)
	b.pixels += b.shrink(texture)
	for b.pixels > b.limit && b.largest >= 4 {
		b.pixels, b.largest = 0, b.largest/4
		for _, texture := range b.textures {
			b.pixels += b.shrink(texture)
		}
	}
}

// shrink halves a texture until it is within largest.
func (b *textureBudget) shrink(texture *scene.Texture) (pixels int64) {
	for area(texture.Image.Rect.Size()) > b.largest {
		texture.Image = downsample.Image(texture.Image, downsample.Linear)
	}
	return area(texture.Image.Rect.Size())
}
