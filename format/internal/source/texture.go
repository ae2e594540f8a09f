package source

import (
	"image"
	"image/color"
	"path"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// maxDecodingPixels bounds the pictures that are decoded at one time, unless one alone is larger.
const maxDecodingPixels = 1 << 27

// textures decodes pictures while the reader goes on with the geometry.
type textures struct {
	mutex    sync.Mutex
	byPath   map[string]*scene.Texture
	jobs     []*decoding
	decoders *semaphore.Weighted
	budget   textureBudget
	closed   atomic.Bool
}

type decoding struct {
	texture *scene.Texture
	pixels  int64
	err     error
	done    chan struct{}
}

func newTextures() textures {
	return textures{
		byPath:   map[string]*scene.Texture{},
		decoders: semaphore.NewWeighted(maxDecodingPixels),
		budget:   textureBudget{limit: maxKeptPixels, largest: maxKeptPixels},
	}
}

// Texture returns the picture that [Source.Find] finds, the same one each
// time. It warns and returns nil if there is none. See [Source.DecodeTexture].
func (s *Source) Texture(dir, name string) *scene.Texture {
	found, err := s.findTexture(dir, name)
	if err != nil {
		s.warnTexture(name, err)
		return nil
	}
	t := &s.textures
	t.mutex.Lock()
	defer t.mutex.Unlock()
	texture, seen := t.byPath[found]
	if !seen {
		data, err := s.readCompanion(found, s.in.Folder.reaches)
		if err == nil {
			texture, err = s.startDecoding(path.Base(found), data)
		}
		if err != nil {
			s.warnTexture(name, err)
		}
		t.byPath[found] = texture
	}
	return texture
}

// findTexture is [Source.Find], and then tries the name that download sites give a picture without changing its model.
func (s *Source) findTexture(dir, name string) (string, error) {
	found, err := s.Find(dir, name)
	if err == nil {
		return found, nil
	}
	renamed := name + ".png"
	if extension := path.Ext(name); strings.EqualFold(extension, ".jpg") {
		renamed = strings.TrimSuffix(name, extension) + ".jpeg"
	}
	if found, other := s.find(dir, cleanName(renamed), func(string) {}); other == nil {
		s.record(found)
		return found, nil
	}
	return "", err
}

// DecodeTexture starts to decode a picture, keeping data until that is done.
// It warns and returns nil if the header is bad or past a limit. No texture's
// Image is to be touched from then until [Source.AwaitTextures].
func (s *Source) DecodeTexture(name string, data []byte) *scene.Texture {
	s.textures.mutex.Lock()
	defer s.textures.mutex.Unlock()
	texture, err := s.startDecoding(name, data)
	if err != nil {
		s.warnTexture(name, err)
	}
	return texture
}

func (s *Source) startDecoding(name string, data []byte) (*scene.Texture, error) {
	picture, err := openPicture(name, data)
	if err != nil {
		return nil, err
	}
	if err := s.countPixels(picture.size); err != nil {
		return nil, err
	}
	t, job := &s.textures, &decoding{texture: &scene.Texture{Name: name}, pixels: area(picture.size), done: make(chan struct{})}
	t.jobs = append(t.jobs, job)
	// Each takes at least one CPU's share of the semaphore, which so bounds both memory and goroutines at work.
	share := min(max(area(picture.size), maxDecodingPixels/int64(runtime.GOMAXPROCS(0))), maxDecodingPixels)
	go func() {
		defer close(job.done)
		if t.decoders.Acquire(s.ctx, share) != nil {
			return
		}
		defer t.decoders.Release(share)
		if t.closed.Load() {
			return
		}
		pixels, err := picture.decode()
		job.err = err
		if err == nil {
			t.budget.add(job.texture, pixels)
		}
	}()
	return job.texture, nil
}

// PaintTexture returns a texture whose rows paint fills, on all CPUs. It warns and returns nil past a limit.
func (s *Source) PaintTexture(name string, size image.Point, paint func(canvas *image.NRGBA, y int)) *scene.Texture {
	if err := s.countPixels(size); err != nil {
		s.warnTexture(name, err)
		return nil
	}
	texture, canvas := &scene.Texture{Name: name}, image.NewNRGBA(image.Rectangle{Max: size})
	parallel.Each(size.Y, func(y int) { paint(canvas, y) })
	s.textures.budget.add(texture, canvas)
	return texture
}

// Stretched returns the pixel at (x, y) of a picture stretched to size.
func Stretched(picture *image.NRGBA, x, y int, size image.Point) color.NRGBA {
	if own := picture.Rect.Size(); own != size {
		x, y = x*own.X/size.X, y*own.Y/size.Y
	}
	return picture.NRGBAAt(x, y)
}

func (s *Source) warnTexture(name string, cause error) {
	s.Warnf("texture %s: %v", Quote(name), cause)
}

// PendingPixels returns the size of the pictures that [Source.AwaitTextures] has yet to wait for.
func (s *Source) PendingPixels() (pixels int64) {
	s.textures.mutex.Lock()
	defer s.textures.mutex.Unlock()
	for _, job := range s.textures.jobs {
		pixels += job.pixels
	}
	return pixels
}

// AwaitTextures waits until every texture has its Image, but for those that
// turn out to be damaged: it warns of them. It fails only if the context ends.
func (s *Source) AwaitTextures() error {
	s.textures.mutex.Lock()
	defer s.textures.mutex.Unlock()
	for _, job := range s.textures.jobs {
		select {
		case <-job.done:
		case <-s.ctx.Done():
			return s.ctx.Err()
		}
		if job.err != nil {
			s.warnTexture(job.texture.Name, job.err)
		}
	}
	s.textures.jobs = nil
	return s.ctx.Err()
}
