package rasterizer

import (
	"slices"

	"example.com/termrast/internal/srgb"
	"example.com/termrast/rasterizer/internal/kernel"
	"example.com/termrast/scene"
)

// A triangle's attributes lie in up to three sets of eight.
const (
	// mainSet holds the normal and 1/w, and then the first texture coordinates or, for wires, the edges.
	mainSet = iota
	// extraSet holds the vertex colour and the second texture coordinates.
	extraSet
	// axisSet holds a normal map's axes.
	axisSet
	sets

	// The places in a set.
	inverseW = 3
	uvLanes  = 4
)

// records holds the planes of each of a tile's winners.
type records struct {
	sets [sets][]kernel.Record
	// only is the look of all of them, or nil if looks holds each one's.
	only  *look
	looks []*look
}

// staging holds triangles of one actor on their way to records.
type staging struct {
	corners kernel.Corners
	sets    [sets][kernel.Lanes]kernel.Column
	// vertices holds the index in the mesh of each corner.
	vertices [3][kernel.MaxPrepared]uint32
}

// needs says which attributes shading a look takes in this frame.
type needs struct {
	maps                *maps
	lit, normals, wires bool
	colors              bool
}

var noMaps maps

func (f *frame) needsOf(l *look) needs {
	switch {
	case f.opt.Mode == Wire:
		return needs{maps: &noMaps, lit: true, normals: true, wires: true}
	case f.opt.Shading == Normals:
		return needs{maps: &noMaps, normals: true}
	}
	lit := f.opt.Shading != Unlit && !l.unlit
	if f.opt.NoTextures {
		return needs{maps: &noMaps, lit: lit, normals: lit, colors: l.colored}
	}
	return needs{maps: &l.maps, lit: lit, normals: lit, colors: l.colored}
}

func (n *needs) uses(set int) bool {
	return set == mainSet || set == extraSet && (n.colors || n.maps.reads[1]) || set == axisSet && n.lit && n.maps.normal != nil
}

// planes returns how many of a set's are in use.
func (n *needs) planes(set int) int {
	switch {
	case n.wires:
		return kernel.Lanes
	case set == axisSet || n.maps.reads[set]:
		return uvLanes + 3
	}
	return uvLanes
}

// prepare makes the winners' records, and reports whether there are any.
func (t *tile) prepare() bool {
	if len(t.visits) == 0 {
		return false
	}
	r := &t.records
	r.only, r.looks = t.visits[0].actor.shape.look, append(r.looks[:0], nil)
	if slices.ContainsFunc(t.visits, func(v visit) bool { return v.actor.shape.look != r.only }) {
		r.only = nil
		for _, v := range t.visits {
			for len(r.looks) < v.end {
				r.looks = append(r.looks, v.actor.shape.look)
			}
		}
	}
	first := 1
	for visits := t.visits; len(visits) > 0; {
		same := 1
		for same < len(visits) && visits[same].actor == visits[0].actor {
			same++
		}
		t.prepareActor(visits[:same], first)
		first, visits = visits[same-1].end, visits[same:]
	}
	return true
}

// prepareActor makes the records of one actor's visits, from the given one on.
func (t *tile) prepareActor(visits []visit, record int) {
	a, f := visits[0].actor, t.frame
	need := f.needsOf(a.shape.look)
	normals := f.view.Mul(a.instance.World).Normals()
	normals = scaling(1 / stretch(normals)).Mul(normals)
	orientation := kernel.Orientation{Normals: basis(normals), UnitX: float32(1 / f.focalX), UnitY: float32(-1 / f.focalY), Outward: float32(a.facing.Back)}
	if need.lit {
		orientation.Lit = 1
	}
	staged, next := 0, record
	for i := range visits {
		for v := &visits[i]; next < v.end; {
			tags := t.winners[next:min(v.end, next+kernel.MaxPrepared-staged)]
			t.staging.addCorners(v, tags, staged)
			staged, next = staged+len(tags), next+len(tags)
			if staged == kernel.MaxPrepared || next == visits[len(visits)-1].end {
				t.staging.fetch(a.instance, &need, f.opt.Shading == Flat, staged)
				t.record(next-staged, staged, a, &orientation, &need)
				staged = 0
			}
		}
	}
}

// addCorners stages the corners of a cluster's triangles, from the given lane on.
func (s *staging) addCorners(v *visit, tags []uint32, lane int) {
	c := v.cluster()
	vertices := v.group.vertices[c.firstVertex:][:c.vertexCount]
	xs, ys, zs := v.group.coordinates(c)
	xs, ys, zs = xs[:len(vertices)], ys[:len(vertices)], zs[:len(vertices)]
	p := &s.corners.Position
	for j, tag := range tags {
		a, b, c, i := int(corner(tag, 0)), int(corner(tag, 1)), int(corner(tag, 2)), uint(lane+j)%kernel.MaxPrepared
		s.vertices[0][i], s.vertices[1][i], s.vertices[2][i] = vertices[a], vertices[b], vertices[c]
		p[0][0][i], p[0][1][i], p[0][2][i] = xs[a], xs[b], xs[c]
		p[1][0][i], p[1][1][i], p[1][2][i] = ys[a], ys[b], ys[c]
		p[2][0][i], p[2][1][i], p[2][2][i] = zs[a], zs[b], zs[c]
	}
}

// fetch copies the attributes at the corners of the first n triangles. Its tight loops let cache misses overlap.
func (s *staging) fetch(instance *scene.Instance, need *needs, flat bool, n int) {
	main, extra, normals := &s.sets[mainSet], &s.sets[extraSet], instance.Normals
	if flat || len(normals) == 0 {
		clear(main[:3])
		normals = nil
	}
	for k := range 3 {
		vertices := s.vertices[k][:n]
		if xs, ys, zs := &main[0][k], &main[1][k], &main[2][k]; need.normals && normals != nil {
			for i, index := range vertices {
				normal := &normals[index]
				xs[i], ys[i], zs[i] = normal.X, normal.Y, normal.Z
			}
		}
		for set, uvs := range &instance.Mesh.UVs {
			if us, vs := &s.sets[set][uvLanes][k], &s.sets[set][uvLanes+1][k]; need.maps.reads[set] {
				for i, index := range vertices {
					us[i], vs[i] = uvs[index].U, uvs[index].V
				}
			}
		}
		for i := 0; need.colors && i < n; i++ {
			c := instance.Mesh.Colors[vertices[i]]
			extra[0][k][i], extra[1][k][i], extra[2][k][i] = srgb.Decode(c.R), srgb.Decode(c.G), srgb.Decode(c.B)
			extra[3][k][i] = float32(c.A) / 255
		}
	}
}

// record turns n staged triangles into records, from the given one on.
func (t *tile) record(first, n int, a *actor, orientation *kernel.Orientation, need *needs) {
	corners, columns := &t.staging.corners, &t.staging.sets
	spread := func(columns []kernel.Column) {
		for i := range columns {
			kernel.SpreadOut(&columns[i], corners, n)
		}
	}
	kernel.Weigh(corners, &a.view, &t.window, orientation, n)
	columns[mainSet][inverseW] = corners.Sum
	if need.normals {
		kernel.Orient((*[3]kernel.Column)(columns[mainSet][:]), corners, &a.view, orientation, n)
		spread(columns[mainSet][:3])
	}
	if need.wires {
		kernel.EdgeDistances((*[4]kernel.Column)(columns[mainSet][uvLanes:]), corners, &a.view, n)
	}
	if need.colors {
		spread(columns[extraSet][:4])
	}
	if need.uses(axisSet) {
		kernel.Tangents((*[6]kernel.Column)(columns[axisSet][:]), (*[3]kernel.Column)(columns[need.maps.normal.uvSet][uvLanes:]), corners, n)
	}
	for set, read := range need.maps.reads {
		if uv := columns[set][uvLanes:]; read {
			kernel.Footprint((*[3]kernel.Column)(uv), corners, n)
			spread(uv[:2])
		}
	}
	for set := range sets {
		if records := &t.records.sets[set]; need.uses(set) {
			if short := len(t.winners) + kernel.Lanes - len(*records); short > 0 {
				*records = append(*records, make([]kernel.Record, short)...)
			}
			kernel.Pack((*records)[first:], &columns[set], n)
		}
	}
}
