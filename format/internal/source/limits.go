package source

import "fmt"

const (
	// MaxTexturePixels is the limit for one texture: 16384×16384.
	MaxTexturePixels = 1 << 28
	// MaxModelPixels is the limit for all textures of a model together.
	MaxModelPixels = 1 << 30
	// MaxUnpackedBytes is the limit for all that a model's compressed data unpacks to, and for one companion file.
	MaxUnpackedBytes = 4 << 30

	// A small file may unpack to freeUnpackedBytes, and a larger one to maxUnpackRatio times its size more.
	freeUnpackedBytes = 256 << 20
	maxUnpackRatio    = 100
)

// CheckUnpacked refuses compressed data of packed bytes that grows to unpacked bytes, if that is past the limit.
func CheckUnpacked(packed, unpacked int64) error {
	limit := min(MaxUnpackedBytes, freeUnpackedBytes+maxUnpackRatio*packed)
	if unpacked < 0 || unpacked > limit {
		return fmt.Errorf("it unpacks to more than %d MiB, the limit on unpacked bytes for a file of this size", limit>>20)
	}
	return nil
}

// Unpack counts n bytes against the limit on unpacked bytes. A reader calls it
// before it decompresses or allocates that much on a header's word.
func (s *Source) Unpack(n int64) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if n < 0 || n > MaxUnpackedBytes {
		return CheckUnpacked(s.stored, n)
	}
	s.unpacked += n
	return CheckUnpacked(s.stored, s.unpacked)
}
