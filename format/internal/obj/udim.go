// UDIM lays several pictures side by side in texture space. The unit square at
// (u, v) is tile 1001 + u + 10v, and a token in a map's file name stands for its number.

package obj

import (
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/internal/lazy"
	"example.com/termrast/scene"
)

const firstTile, tileColumns, tileRows = 1001, 10, 100

var tileToken = lazy.Regexp(`(?i)<UDIM>|<UVTILE>`)

// splitByTile divides a mesh by the tile under the middle of each triangle.
// If no map has tiles, it returns the whole mesh as group 0.
func (d *definition) splitByTile(m *scene.Mesh) []assemble.Submesh {
	switch {
	case !d.tiled:
		return []assemble.Submesh{{Mesh: m}}
	case m.Kind != scene.Triangles || len(m.UVs[0]) == 0:
		return []assemble.Submesh{{Mesh: m, Group: firstTile}}
	}
	cell := func(x float32, cells float64) int {
		if !(x > 0) {
			return 0
		}
		return int(min(math.Ceil(float64(x)), cells)) - 1
	}
	var runs assemble.Runs
	for i := range m.Count() {
		a, b, c := m.UVs[0][m.Indices[3*i]], m.UVs[0][m.Indices[3*i+1]], m.UVs[0][m.Indices[3*i+2]]
		u, v := (a.U+b.U+c.U)/3, 1-(a.V+b.V+c.V)/3
		runs.Extend(firstTile+cell(u, tileColumns)+tileColumns*cell(v, tileRows), i+1)
	}
	return runs.Split(m)
}

// onTile returns the definition with each tiled map replaced by one tile's picture.
func (d *definition) onTile(tile int) *definition {
	u, v := (tile-firstTile)%tileColumns, (tile-firstTile)/tileColumns
	spell := func(token string) string {
		if strings.EqualFold(token, "<UDIM>") {
			return strconv.Itoa(tile)
		}
		return fmt.Sprintf("u%d_v%d", u+1, v+1)
	}
	placed := *d
	placed.maps = maps.Clone(d.maps)
	for keyword, m := range d.maps {
		if file := tileToken().ReplaceAllStringFunc(m.file, spell); file != m.file {
			m.file, m.clamp = file, true
			m.scale, m.offset = [2]float64{1, 1}, [2]float64{-float64(u), -float64(v)}
			placed.maps[keyword] = m
		}
	}
	return &placed
}
