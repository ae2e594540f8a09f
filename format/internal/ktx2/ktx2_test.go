package ktx2

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
)

// randomUASTC returns a texture of 254×254 whose blocks are random, valid, and in every mode alike.
func randomUASTC() []byte {
	const descriptorAt, levelAt, blocks = 104, 148, 64 * 64
	file := make([]byte, levelAt, levelAt+blocks*blockBytes)
	copy(file, "\xabKTX 20\xbb\r\n\x1a\n")
	for at, value := range map[int]uint32{
		16: 1, 20: 254, 24: 254, 36: 1, 40: 1, 48: descriptorAt, 52: levelAt - descriptorAt, 80: levelAt,
		88: blocks * blockBytes, 96: blocks * blockBytes,
		descriptorAt: levelAt - descriptorAt, descriptorAt + 8: 40<<16 | 2, descriptorAt + 12: 0x010100 | uastcModel,
		descriptorAt + 16: 0x303,
		descriptorAt + 20: blockBytes, descriptorAt + 28: 3<<24 | 127<<16,
	} {
		le.PutUint32(file[at:], value)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := 0; len(file) < cap(file); i++ {
		m := &modes[i%len(modes)]
		block := blockBits{random.Uint64()<<m.codeBits | uint64(m.code), random.Uint64()}
		var texels [16]uint32
		decodeBlock(&texels, modesByCode()[block.low&0x7f], block)
		if texels[0] != errorColor {
			file = le.AppendUint64(le.AppendUint64(file, block.low), block.high)
		}
	}
	return file
}

// samples also has a generated picture with alpha, as Basis Universal encodes it in ETC1S and in UASTC under Zstandard.
func samples(t testing.TB) map[string][]byte {
	files := map[string][]byte{"random": randomUASTC()}
	for _, name := range []string{"etc1s", "uastc"} {
		data, err := os.ReadFile("testdata/" + name + ".ktx2")
		if err != nil {
			t.Fatal(err)
		}
		files[name] = data
	}
	return files
}

func TestTexelsEqualBasisUniversals(t *testing.T) {
	// The start of the SHA-256 of what its transcoder gives as RGBA32.
	want := map[string]string{"random": "62c48e542b3e4742", "etc1s": "f4c8dc52c3f62613", "uastc": "95a390c7ce7ead6d"}
	for name, data := range samples(t) {
		picture, err := Decode(data)
		if err != nil {
			t.Fatal(name, err)
		}
		if got := fmt.Sprintf("%.8x", sha256.Sum256(picture.Pix)); got != want[name] {
			t.Errorf("%s has the hash %s, want %s", name, got, want[name])
		}
	}
}

func TestEveryPrefixIsRefused(t *testing.T) {
	for name, data := range samples(t) {
		for length := range data {
			if _, err := Decode(data[:length]); err == nil {
				t.Fatalf("%d bytes of %s decode", length, name)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(samples(f)["etc1s"])
	f.Add(samples(f)["uastc"])
	f.Fuzz(func(t *testing.T, data []byte) {
		config, err := DecodeConfig(data)
		if err != nil || min(config.Width, config.Height) == 0 || max(config.Width, config.Height) > 512 {
			return
		}
		if picture, err := Decode(data); err == nil && len(picture.Pix) != 4*config.Width*config.Height {
			t.Errorf("%d bytes for %v", len(picture.Pix), config)
		}
	})
}
