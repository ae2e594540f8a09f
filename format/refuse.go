package format

import (
	"bytes"
	"errors"
	"slices"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/lazy"
)

const zstdSignature = "\x28\xb5\x2f\xfd"

// newBlend matches the header of Blender 4, and the longer one of later versions.
var newBlend = lazy.Regexp(`^BLENDER([-_][vV][4-9]|\d\d-)`)

// refuse names the cause for a file that no reader or converter can show,
// such as what people get in place of the model that they meant to download.
func refuse(src *source.Source, head []byte) error {
	start, extension := bytes.ToLower(bytes.TrimSpace(head)), extensionOf(src.Name())
	has := func(signature string) bool { return bytes.HasPrefix(head, []byte(signature)) }
	mentions := func(word string) bool { return bytes.Contains(start, []byte(word)) }
	switch {
	case len(start) == 0 && src.Size() <= sniffSize:
		return errors.New("the file is empty")
	case has(source.LFSSignature):
		return source.ErrLFSPointer
	case has("/annex/objects/"):
		return errors.New("this is a git-annex pointer, not the model; fetch the model with: git annex get")
	case bytes.HasPrefix(start, []byte("<")) && (mentions("<html") || mentions("<!doctype html") || mentions("<body")):
		return errors.New("this is an HTML web page, not a model; the download may have failed")
	case bytes.HasPrefix(start, []byte("<")) && mentions("<error><code>"):
		return errors.New("this is a server's error message, not a model; the download may have failed")
	case has("\x00\x05\x16\x07"):
		return errors.New("this is the metadata that macOS keeps beside a file, not a model")
	case has("PXR-USDC"), has("#usda"), isUSD(src.Name()):
		return errUSD
	case extension == "blend" && has(zstdSignature):
		return errors.New("this file was compressed by Blender 3.0 or later, which assimp cannot read; export it from Blender as glTF")
	case has("BLENDER") && newBlend().Match(head):
		return errors.New("this file is from Blender 4.0 or later, which assimp cannot read; export it from Blender as glTF")
	case bytes.HasPrefix(start, []byte("ncols")) && mentions("\nnrows"):
		return errors.New("this is an Esri ASCII grid, not a table of points; convert it with: gdal_translate -of XYZ")
	case isWide(head):
		return errors.New("this is UTF-16 text without a byte-order mark; save it as UTF-8")
	case len(head) > 262 && string(head[257:262]) == "ustar":
		return errors.New("this is a tar archive; unpack it first")
	case has(gzipSignature), has("Rar!\x1a"), has("7z\xbc\xaf"), has("\xfd7zXZ"), has("BZh91AY"), has(zstdSignature):
		return errors.New("this is a compressed archive; unpack it first")
	}
	return nil
}

var errUSD = errors.New("this is a USD or USDZ scene, which termrast does not read; export it as glTF, as Blender can")

func isUSD(name string) bool {
	return slices.Contains([]string{"usd", "usda", "usdc", "usdz"}, extensionOf(name))
}

// isWide reports whether just every other byte is zero, for longer than a binary STL's title.
func isWide(head []byte) bool {
	const length = 96
	for i := 1; i < min(len(head), length); i++ {
		if (head[i] == 0) == (head[i-1] == 0) {
			return false
		}
	}
	return len(head) >= length
}
