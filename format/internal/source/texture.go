package source

import (
	"fmt"
	"image"
	"path"
	"runtime"
	"sync"
	"sync/atomic"

	"example.com/termrast/scene"
)

// textures decodes pictures while the reader goes on with the geometry.
type textures struct {
	mutex   sync.Mutex
	byPath  map[string]*scene.Texture
	pixels  int64
	jobs    []*decoding
	workers chan struct{}
	closed  atomic.Bool
}

type decoding struct {
	texture *scene.Texture
	err     error
	done    chan struct{}
}

func newTextures() textures {
	return textures{byPath: map[string]*scene.Texture{}, workers: make(chan struct{}, runtime.GOMAXPROCS(0))}
}

// Texture returns the picture that [Source.Find] finds, the same one each
// time. It warns and returns nil if there is none. See [Source.DecodeTexture].
func (s *Source) Texture(dir, name string) *scene.Texture {
	found, err := s.Find(dir, name)
	if err != nil {
		s.warnTexture(name, err)
		return nil
	}
	t := &s.textures
	t.mutex.Lock()
	defer t.mutex.Unlock()
	texture, seen := t.byPath[found]
	if !seen {
		data, err := s.ReadFile(found)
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

// DecodeTexture starts to decode a picture, keeping data until that is done.
// It warns and returns nil if the header is bad or past a limit. The texture's
// Image is not to be touched before [Source.AwaitTextures].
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
	t := &s.textures
	if err := t.count(picture.pixels); err != nil {
		return nil, err
	}
	job := &decoding{texture: &scene.Texture{Name: name}, done: make(chan struct{})}
	t.jobs = append(t.jobs, job)
	go func() {
		defer close(job.done)
		t.workers <- struct{}{}
		defer func() { <-t.workers }()
		if job.err = s.ctx.Err(); job.err == nil && !t.closed.Load() {
			job.texture.Image, job.err = picture.decode()
		}
	}()
	return job.texture, nil
}

// NewTexture returns a blank texture for a reader to fill. It warns and returns nil past the limit.
func (s *Source) NewTexture(name string, size image.Point) *scene.Texture {
	s.textures.mutex.Lock()
	defer s.textures.mutex.Unlock()
	if err := s.textures.count(int64(size.X) * int64(size.Y)); err != nil {
		s.warnTexture(name, err)
		return nil
	}
	return &scene.Texture{Name: name, Image: image.NewNRGBA(image.Rectangle{Max: size})}
}

func (t *textures) count(pixels int64) error {
	if t.pixels+pixels > MaxModelPixels {
		return fmt.Errorf("past the limit of %d pixels for all textures", MaxModelPixels)
	}
	t.pixels += pixels
	return nil
}

func (s *Source) warnTexture(name string, cause error) {
	s.Warnf("texture %s: %v", Quote(name), cause)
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
