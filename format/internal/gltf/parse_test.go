package gltf

import (
	"bytes"
	"net/url"
	"slices"
	"testing"
	"testing/fstest"
)

func TestSpellingsOfOneFileAgree(t *testing.T) {
	f, body := quad(), `"nodes":[{"name":"Würfel","mesh":0}],`+quadMeshes
	clean := f.text(body)
	with := func(old, replacement string) []byte { return bytes.ReplaceAll(clean, []byte(old), []byte(replacement)) }
	files := fstest.MapFS{"model/für mich.bin": {Data: f.bin}, "model/100%.bin": {Data: f.bin}, "model/a%20b.bin": {Data: f.bin},
		"model/in/a.bin": {Data: f.bin}}
	want := open(t, clean, nil)
	equal(t, "unit and up", want.Unit+want.Up.String(), "my")
	for name, data := range map[string][]byte{
		"GLB":                    f.glb(body),
		"GLB and trailing bytes": append(f.glb(body), "junk"...),
		"CRLF":                   with("\n", "\r\n"),
		"padded with zeros":      slices.Concat(clean, []byte{0, 0}),
		"integers as decimals":   with(`"count":4`, `"count":0.4e1`),
		"indices as decimals":    with(`"mesh":0`, `"mesh":0.0`),
		"-1 and null for none":   with(`"mesh":0`, `"mesh":0,"skin":-1,"matrix":null`),
		"version as a number":    with(`"2.0"`, `2`),
		"later minor version":    with(`"2.0"`, `"2.1"`),
		"no base64 padding":      with(`=`, ``),
		"data URI as text":       f.withBuffer("data:,"+url.PathEscape(string(f.bin)), body),
		"percent-encoded":        f.withBuffer("f%C3%BCr%20mich.bin", body),
		"not encoded":            f.withBuffer("./für mich.bin", body),
		"stray percent sign":     f.withBuffer("100%.bin", body),
		"literal escape":         f.withBuffer("a%20b.bin", body),
		"backslash":              f.withBuffer(`in\a.bin`, body),
	} {
		t.Run(name, func(t *testing.T) { equal(t, "scene", open(t, data, files), want) })
	}
}

func TestNamesOfAnyType(t *testing.T) {
	for text, want := range map[string]string{`"\u00e9"`: "é", `12`: "12", `null`: "0", `[1]`: "0"} {
		equal(t, text, open(t, quad().text(`"nodes":[{"name":`+text+`}]`), nil).Nodes[0].Name, want)
	}
}

func TestBrokenContainersNameThePlaceAndCause(t *testing.T) {
	glb := quad().glb(quadMeshes)
	for want, data := range map[string]string{
		"needs glTF version 1.0":                      `{"asset":{"version":"1.0"},"nodes":{"a":{}}}`,
		"needs glTF version 1,":                       `{"scene":"main","asset":{"version":1}}`,
		"needs glTF version 2.3":                      `{"asset":{"version":"2.3","minVersion":"2.3"}}`,
		"version 1.0":                                 "glTF\x01" + string(glb[5:]),
		"truncated GLB: it ends at byte 100":          string(glb[:100]),
		"first chunk":                                 string(glb[:16]) + "XML " + string(glb[20:]),
		"not glTF":                                    `{"name":"package"}`,
		"line 2, column 10: the JSON ends":            "{\n\"nodes\":[",
		"line 2, column 10: bad JSON":                 "{\n\"nodes\":[NaN]}",
		`column 19: "/nodes/0/mesh": should be a wh`:  `{"nodes":[{"mesh":1.5}]}`,
		`"/nodes/0/scale": a value of the wrong type`: `{"nodes":[{"scale":1}]}`,
		`"/nodes/0/scale": too few`:                   `{"nodes":[{"scale":[1]}]}`,
	} {
		refuses(t, []byte(data), nil, want)
	}
}

func TestBuffersComeOnlyFromTheModelsFolder(t *testing.T) {
	f := quad()
	files := fstest.MapFS{
		"private.bin": {Data: f.bin}, "model/short.bin": {Data: f.bin[:50]},
		"model/lfs.bin": {Data: []byte("version https://git-lfs.github.com/spec/v1\n")},
	}
	for uri, want := range map[string]string{
		"../private.bin":                "outside the model's folder",
		"%2e%2e%2fprivate.bin":          "outside the model's folder",
		"/private.bin":                  "outside the model's folder",
		"file:///private.bin":           "outside the model's folder",
		"https://example.invalid/a.bin": "nothing is fetched",
		"gone.bin":                      `buffer 0: "gone.bin"`,
		"short.bin":                     "buffer view 1: it runs to byte 60, past the end of buffer 0, which has only 50",
		"lfs.bin":                       "Git LFS",
		"data:;base64,!!":               "data URI: illegal base64",
		"data:":                         "no comma",
		"":                              "no uri",
	} {
		refuses(t, f.withBuffer(uri, quadMeshes), files, want)
	}
}

func TestRequiredExtensions(t *testing.T) {
	requiring := func(name string) []byte { return quad().text(`"extensionsRequired":["` + name + `"],` + quadMeshes) }
	open(t, requiring("KHR_mesh_quantization"), nil)
	for _, name := range []string{"KHR_materials_anisotropy", "MSFT_texture_dds", "KHR_lights_punctual"} {
		open(t, requiring(name), nil, name)
	}
	for _, name := range []string{"ACME_packed_geometry", "KHR_gaussian_splatting_compression_other"} {
		refuses(t, requiring(name), nil, name)
	}
}
