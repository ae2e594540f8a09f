package source

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

// onDisk returns a source in the folder a/b/c/model of a new tree of files, which hold their own names.
func onDisk(t *testing.T, files ...string) (src *Source, root string) {
	root = t.TempDir()
	for _, name := range append(files, "a/b/c/model/m.obj") {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(name), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return FromBytes("m.obj", nil, DiskFolder(filepath.Join(root, "a/b/c/model"))), root
}

func TestFind(t *testing.T) {
	const own = "a/b/c/model/"
	src, root := onDisk(t, own+"x.png", own+"Maps/x.png", own+"cafe\u0301.png", "a/b/c/textures/usual.png", "a/b/near.png", "a/far.png",
		"a/b/c/materials/textures/robot.png", "a/b/c/texture/one.png", "a/b/Textures_4K/up.png", "a/textures/high.png",
		"a/b/c/Pictures/own.png")
	for name, target := range map[string]string{"out.png": "../Pictures/own.png", "out": "../Pictures", "in.png": "../texture/one.png"} {
		if err := os.Symlink(target, filepath.Join(root, own, name)); err != nil {
			t.Skip(err)
		}
	}
	for name, want := range map[string]string{
		"x.png": own + "x.png", `.\maps\X.PNG`: own + "Maps/x.png", `C:\art\maps\x.png`: own + "Maps/x.png", "C:x.png": own + "x.png",
		"/home/art/x.png": own + "x.png", `\\server\share\x.png`: own + "x.png", "file:///art/x.png": own +
			"x.png", "../../../../x.png": own + "x.png",
		"caf\u00e9.png": own + "cafe\u0301.png", "caf\xe9.png": own + "cafe\u0301.png",
		"usual.png": "a/b/c/textures/usual.png", "robot.png": "a/b/c/materials/textures/robot.png", "one.png": "a/b/c/texture/one.png",
		"../../textures_4k/up.png": "a/b/Textures_4K/up.png", "in.png": "a/b/c/texture/one.png",
		"../../near.png": "", "../Pictures/own.png": "", "out.png": "", "out/own.png": "", "../textures/../Pictures/own.png": "",
		"../../../textures/high.png": "",
		"../../../far.png":           "", "maps/../../../../far.png": "", filepath.Join(root, "a/far.png"): "", "Maps": "", "": "",
		"/": "", "..": "",
	} {
		var data []byte
		if found, err := src.Find(".", name); err == nil {
			data, _ = src.ReadFile(found)
		}
		if string(data) != want {
			t.Errorf("%q finds %q, want %q", name, data, want)
		}
	}
}

func TestBuffersStayInTheFolder(t *testing.T) {
	src, root := onDisk(t, "a/b/c/secret", "a/b/c/model/data/x.bin")
	link := func(target, name string) {
		if err := os.Symlink(target, filepath.Join(root, "a/b/c/model", name)); err != nil {
			t.Skip(err)
		}
	}
	link("../secret", "out")
	link("..", "up")
	link("data/x.bin", "in")
	for name, allowed := range map[string]bool{
		"data/x.bin": true, `DATA\x.bin`: true, "in": true,
		"../secret": false, "data/../../secret": false, filepath.Join(root, "a/b/c/secret"): false, "out": false,
		"up/secret": false, "data": false,
	} {
		if data, err := src.ReadBuffer(name); (err == nil) != allowed {
			t.Errorf("%q gives %q, %v", name, data, err)
		}
	}
}

func TestMissedFilesAreRecorded(t *testing.T) {
	src, _ := onDisk(t)
	src.Texture(".", "maps/x.png")
	if got, want := src.Paths(), []string{"maps/x.png", "x.png"}; !slices.Equal(got, want) {
		t.Errorf("paths are %q, want %q", got, want)
	}
}

func TestWarningsAreFewAndDistinct(t *testing.T) {
	src := FromBytes("m", nil, Folder{})
	for i := range 100 {
		src.Warnf("%d", i/2)
	}
	if got := src.Warnings(); len(got) != maxWarnings+1 || got[maxWarnings-1] != fmt.Sprint(maxWarnings-1) {
		t.Errorf("warnings are %q", got)
	}
}

func TestUnpackedBytesAddUp(t *testing.T) {
	src := FromBytes("m", make([]byte, 10), Folder{})
	if src.Unpack(freeUnpackedBytes) != nil || src.Unpack(10*maxUnpackRatio) != nil || src.Unpack(1) == nil || src.Unpack(-1) == nil {
		t.Error("the limit is not where it is stated")
	}
}

func TestAFileRaisesTheLimitsOnce(t *testing.T) {
	const name = "a/b/c/model/x.bin"
	src, root := onDisk(t, name)
	if err := os.Link(filepath.Join(root, name), filepath.Join(root, name+"2")); err != nil {
		t.Skip(err)
	}
	for _, spelling := range []string{"x.bin", "X.bin", "x.BIN", "x.bin2"} {
		if _, err := src.ReadBuffer(spelling); err != nil {
			t.Fatal(err)
		}
	}
	if size := int64(len(name)); src.stored != size || src.unpacked != 3*size {
		t.Errorf("%d bytes count as stored and %d as unpacked", src.stored, src.unpacked)
	}
}

func TestATextureIsSearchedForOnce(t *testing.T) {
	src, root := onDisk(t)
	src.Texture(".", "x.png")
	if err := os.WriteFile(filepath.Join(root, "a/b/c/model/x.png"), nil, 0o600); err != nil || src.HasTexture(".", "x.png") {
		t.Errorf("the disk was searched again, or %v", err)
	}
}

func TestFilesThatAreAlikeAreComparedOnlySoFar(t *testing.T) {
	info, err := fstest.MapFS{"x": {Data: []byte("x")}}.Stat("x")
	if err != nil {
		t.Fatal(err)
	}
	src := FromBytes("m", nil, Folder{})
	for i := range 2 * maxAlike {
		src.countFirst(companion{fmt.Sprint(i), info})
	}
	if src.stored != maxAlike {
		t.Errorf("%d bytes count as stored", src.stored)
	}
}
