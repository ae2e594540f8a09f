package rasterizer

import (
	"image/color"
	"math"

	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/internal/pixel"
	"example.com/termrast/scene"
)

func (m *clusteredMesh) hasSplats() bool { return len(m.source.Splats) > 0 }

// splatRows returns how many words each splat of a mesh takes in its group.
func splatRows(mesh *scene.Mesh) int {
	if mesh.HarmonicDegree > 0 {
		return kernel.SplatRows
	}
	return kernel.PlainSplatRows
}

// addSplats gives the clusters of points their splats.
func (m *clusteredMesh) addSplats() {
	parallel.Each(len(m.groups), func(i int) {
		g := &m.groups[i]
		g.splats = make([]uint32, splatRows(m.source)*len(g.vertices)+kernel.Widest)
		for k := range g.clusters {
			c := &g.clusters[k]
			packSplats(g.splatsOf(c, m.source), m.source, g.vertices[c.firstVertex:][:c.vertexCount])
		}
		g.encloseSplats(m.source)
	})
	m.refit()
}

// splatsOf returns the rows of a cluster's splats, as the kernels lay them out. The slice runs on past the last.
func (g *group) splatsOf(c *cluster, mesh *scene.Mesh) []uint32 {
	return g.splats[splatRows(mesh)*int(c.firstVertex):]
}

func packSplats(rows []uint32, mesh *scene.Mesh, indices []uint32) {
	const harmonicBytes = 4 * (kernel.SplatRows - kernel.SplatHarmonics)
	// Reading in loops of their own lets the cache misses overlap.
	var (
		splats    [kernel.MaxVertices]scene.Splat
		harmonics [kernel.MaxVertices][harmonicBytes]int8
		each      = mesh.HarmonicsEach()
	)
	row := func(k int) []uint32 { return rows[k*len(indices):][:len(indices)] }
	colors := row(kernel.SplatColor)
	for i, index := range indices {
		splats[i], colors[i] = mesh.Splats[index], pixel.Word(color.RGBA(mesh.Colors[index]))
	}
	pair := func(low, high int16) uint32 { return uint32(uint16(low)) | uint32(high)<<16 }
	x, y, z := row(kernel.SplatScale), row(kernel.SplatScale+1), row(kernel.SplatScale+2)
	xy, zw := row(kernel.SplatRotation), row(kernel.SplatRotation+1)
	for i := range indices {
		s := &splats[i]
		x[i], y[i], z[i] = math.Float32bits(s.Scale.X), math.Float32bits(s.Scale.Y), math.Float32bits(s.Scale.Z)
		xy[i], zw[i] = pair(s.Rotation[0], s.Rotation[1]), pair(s.Rotation[2], s.Rotation[3])
	}
	if each == 0 {
		return
	}
	units := row(kernel.SplatUnit)
	for i, index := range indices {
		units[i] = math.Float32bits(splats[i].HarmonicUnit)
		copy(harmonics[i][:], mesh.Harmonics[int(index)*each:][:each])
	}
	for k := range harmonicBytes / 4 {
		words := row(kernel.SplatHarmonics + k)
		for i := range words {
			b := harmonics[i][4*k:][:4]
			words[i] = uint32(uint8(b[0])) | uint32(uint8(b[1]))<<8 | uint32(uint8(b[2]))<<16 | uint32(uint8(b[3]))<<24
		}
	}
}

// encloseSplats widens the group's boxes to hold a ball about each splat that is not invisible.
func (g *group) encloseSplats(mesh *scene.Mesh) {
	var volumes [kernel.MaxBoxes]volume
	*lazily(&g.centers) = g.boxes
	for i := range g.clusters {
		c := &g.clusters[i]
		n, rows, box := int(c.vertexCount), g.splatsOf(c, mesh), &volumes[i].box
		extent := func(centers []float32) (least, most float64) {
			low, high := kernel.SplatExtent(centers, rows, n, n)
			return float64(low), float64(high)
		}
		xs, ys, zs := g.coordinates(c)
		box.Min.X, box.Max.X = extent(xs)
		box.Min.Y, box.Max.Y = extent(ys)
		box.Min.Z, box.Max.Z = extent(zs)
	}
	g.volume = storeVolumes(&g.boxes, volumes[:len(g.clusters)])
}
