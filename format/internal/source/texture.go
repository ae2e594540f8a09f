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
	searches map[mention]search
	byPath   map[string]textureFile
	jobs     []*decoding
	settlers []func()
	decoders *semaphore.Weighted
	budget   textureBudget
	closed   atomic.Bool
}

// search is the outcome of looking for a picture.
type search struct {
	found string
	err   error
}

// textureFile is a file that has been read. If it is conditional, its pixels may have been dropped.
type textureFile struct {
	texture     *scene.Texture
	conditional bool
}

type decoding struct {
	texture *scene.Texture
	pixels  int64
	err     error
	done    chan struct{}
}

func newTextures() textures {
	return textures{
		searches: map[mention]search{},
		byPath:   map[string]textureFile{},
		decoders: semaphore.NewWeighted(maxDecodingPixels),
		budget:   textureBudget{limit: maxKeptPixels, largest: maxKeptPixels},
	}
}

// Texture returns the picture that [Source.Find] finds, the same one each
// time. It warns and returns nil if there is none. See [Source.DecodeTexture].
func (s *Source) Texture(dir, name string) *scene.Texture { return s.TextureIf(dir, name, nil) }

// TextureIf is [Source.Texture] for a picture that may prove useless. If wanted
// refuses it, the texture gets no Image, unless Texture has asked for it before.
func (s *Source) TextureIf(dir, name string, wanted func(*image.NRGBA) bool) *scene.Texture {
	t := &s.textures
	t.mutex.Lock()
	defer t.mutex.Unlock()
	found, err := s.findTexture(dir, name)
	if err != nil {
		s.warnTexture(name, err)
		return nil
	}
	file, seen := t.byPath[found]
	if !seen || file.conditional && wanted == nil {
		file = textureFile{conditional: wanted != nil}
		data, err := s.readCompanion(found, s.in.Folder.reaches)
		if err == nil {
			file.texture, err = s.startDecoding(path.Base(found), data, wanted)
		}
		if err != nil {
			s.warnTexture(name, err)
		}
		t.byPath[found] = file
	}
	return file.texture
}

// HasTexture reports whether [Source.Texture] would find a file.
func (s *Source) HasTexture(dir, name string) bool {
	s.textures.mutex.Lock()
	defer s.textures.mutex.Unlock()
	_, err := s.findTexture(dir, name)
	return err == nil
}

// findTexture searches once for each name, as many materials may share it. The caller holds the textures' mutex.
func (s *Source) findTexture(dir, name string) (string, error) {
	result, known := s.textures.searches[mention{dir, name}]
	if !known {
		result.found, result.err = s.searchTexture(dir, name)
		s.textures.searches[mention{dir, name}] = result
	}
	return result.found, result.err
}

// searchTexture is [Source.Find], and then tries the name that download sites give a picture without changing its model.
func (s *Source) searchTexture(dir, name string) (string, error) {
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
	texture, err := s.startDecoding(name, data, nil)
	if err != nil {
		s.warnTexture(name, err)
	}
	return texture
}

func (s *Source) startDecoding(name string, data []byte, wanted func(*image.NRGBA) bool) (*scene.Texture, error) {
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
		if err == nil && (wanted == nil || wanted(pixels)) {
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
