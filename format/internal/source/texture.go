package source

import (
	"fmt"
	"path"
	"runtime"
	"sync"

	"example.com/termrast/scene"
)

// textures decodes pictures while the reader goes on with the geometry.
type textures struct {
	mutex   sync.Mutex
	byPath  map[string]*scene.Texture
	pixels  int64
	jobs    []*decoding
	workers chan struct{}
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
	if t.pixels+picture.pixels > MaxModelPixels {
		return nil, fmt.Errorf("past the limit of %d pixels for all textures", MaxModelPixels)
	}
	t.pixels += picture.pixels
	job := &decoding{texture: &scene.Texture{Name: name}, done: make(chan struct{})}
	t.jobs = append(t.jobs, job)
	go func() {
		defer close(job.done)
		t.workers <- struct{}{}
		defer func() { <-t.workers }()
		if job.err = s.ctx.Err(); job.err == nil {
			job.texture.Image, job.err = picture.decode()
		}
	}()
	return job.texture, nil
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

// FinishTextures awaits the textures and takes the damaged ones off the
// scene's materials. Package format calls it after every reader.
func (s *Source) FinishTextures(model *scene.Scene) error {
	if err := s.AwaitTextures(); err != nil {
		return err
	}
	for _, node := range model.Nodes {
		for _, mesh := range node.Meshes {
			if m := mesh.Material; m != nil {
				for _, slot := range [...]**scene.Map{&m.BaseColorMap, &m.MetallicRoughnessMap, &m.NormalMap, &m.OcclusionMap, &m.EmissiveMap} {
					if *slot != nil && ((*slot).Texture == nil || (*slot).Texture.Image == nil) {
						*slot = nil
					}
				}
			}
		}
	}
	return nil
}
