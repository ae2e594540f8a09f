package source

import (
	"fmt"
	"image"

	"example.com/termrast/scene"
)

// Each limit on what a model's files grow into has a part that any model gets, and
// a part for each byte of the files. So a small file cannot ask for much.
const (
	// MaxUnpackedBytes is the limit for all that a model's compressed data unpacks to, and for one companion file.
	MaxUnpackedBytes = 4 << 30
	maxUnpackRatio   = 100
	// freeUnpackedBytes is for meshes. A compressed model file gets less, since it grows again as it is read.
	freeUnpackedBytes = 256 << 20
	freeStreamBytes   = 8 << 20
	// InstanceBytes is what each place of a mesh counts as, for those who pose and draw it.
	InstanceBytes = 512

	// The limits for one texture: 16384×16384, and no side longer than JPEG allows.
	maxTexturePixels = 1 << 28
	maxTextureSide   = 1 << 16
	// Decoded pictures get two of 4096×4096, and about as much more as a blank RGB PNG achieves.
	freePixels       = 1 << 25
	maxPixelsPerByte = 256
	// leastPixels is what the smallest texture counts as, for all that comes with it.
	leastPixels = 1 << 12
	// maxKeptPixels is what all textures together are shrunk to fit.
	maxKeptPixels = 1 << 28
)

// CheckGrowth refuses a gzip stream or zip archive of packed bytes that grows to unpacked bytes, if that is past the limit.
func CheckGrowth(packed, unpacked int64) error {
	return checkUnpacked(freeStreamBytes, packed, unpacked)
}

func checkUnpacked(free, packed, unpacked int64) error {
	limit := min(MaxUnpackedBytes, free+maxUnpackRatio*packed)
	if unpacked < 0 || unpacked > limit {
		return fmt.Errorf("it unpacks %w of %d MiB for a file of this size", scene.ErrLimit, limit>>20)
	}
	return nil
}

// Unpack counts n bytes against the limit on unpacked bytes. A reader calls it
// before it decompresses or allocates that much on a header's word.
func (s *Source) Unpack(n int64) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if n < 0 || n > MaxUnpackedBytes {
		return checkUnpacked(freeUnpackedBytes, s.stored, n)
	}
	s.unpacked += n
	return checkUnpacked(freeUnpackedBytes, s.stored, s.unpacked)
}

// countPixels counts a texture against the limits, unless it is past one. Decoders allocate on a header's word.
func (s *Source) countPixels(size image.Point) error {
	if max(size.X, size.Y) > maxTextureSide || area(size) > maxTexturePixels {
		return fmt.Errorf("%d×%d is %w of %d pixels for a texture, or %d for a side",
			size.X, size.Y, scene.ErrLimit, maxTexturePixels, maxTextureSide)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	total, limit := s.pixels+max(area(size), leastPixels), freePixels+maxPixelsPerByte*s.stored
	if total > limit {
		return fmt.Errorf("%d×%d takes the textures %w of %d pixels for files of this size", size.X, size.Y, scene.ErrLimit, limit)
	}
	s.pixels = total
	return nil
}

func area(size image.Point) int64 { return int64(size.X) * int64(size.Y) }
