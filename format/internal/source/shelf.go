package source

import (
	"image"
	"sync"

	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// shelf holds a model's textures within a number of pixels by halving the
// largest. The result does not depend on the order in which they come.
type shelf struct {
	mutex    sync.Mutex
	textures []*scene.Texture
	// room bounds pixels, the sum of all. largest bounds each, and falls from room as the shelf fills.
	room, pixels, largest int64
}

// put gives a texture its picture, and may replace the pictures of others.
func (s *shelf) put(texture *scene.Texture, picture *image.NRGBA) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	texture.Image, s.textures = picture, append(s.textures, texture)
	s.pixels += s.fit(texture)
	for s.pixels > s.room && s.largest >= 4 {
		s.pixels, s.largest = 0, s.largest/4
		for _, texture := range s.textures {
			s.pixels += s.fit(texture)
		}
	}
}

func (s *shelf) fit(texture *scene.Texture) (pixels int64) {
	for area(texture.Image.Rect.Size()) > s.largest {
		texture.Image = halved(texture.Image)
	}
	return area(texture.Image.Rect.Size())
}

// halved returns the means of blocks of four pixels. Unlike x/image/draw, it keeps the colour of transparent ones.
func halved(from *image.NRGBA) *image.NRGBA {
	size := from.Rect.Size()
	to := image.NewNRGBA(image.Rect(0, 0, (size.X+1)/2, (size.Y+1)/2))
	parallel.Each(to.Rect.Dy(), func(y int) {
		upper, lower := from.Pix[2*y*from.Stride:], from.Pix[min(2*y+1, size.Y-1)*from.Stride:]
		row := to.Pix[y*to.Stride:][:to.Stride]
		for i := range row {
			left := i&^3 + i
			right := min(left+4, 4*(size.X-1)+i&3)
			row[i] = uint8((int(upper[left]) + int(upper[right]) + int(lower[left]) + int(lower[right]) + 2) / 4)
		}
	})
	return to
}
