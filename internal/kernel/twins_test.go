//go:build unix

package kernel

import (
	"math"
	"reflect"
	"unsafe"
)

func init() {
	for name, arguments := range map[string]func(*maker) []any{
		"Fill":        fillArguments,
		"FillWinding": fillArguments,
		"FillLayers": func(m *maker) []any {
			args := fillArguments(m)
			args[0].(*Target).Layers, args[2] = new([MaxLayers]Layer), min(args[2].(int)*m.trial%7, 6)*MaxTriangles/6
			return args
		},
		"AnyVisible": func(m *maker) []any {
			width, height, stride := 1+m.IntN(40), 1+m.IntN(10), 48
			depths := elements[float32](m, (height-1)*stride+roundUp(width))
			for i := range depths {
				depths[i] = 2 * float32(min(m.IntN(20*height), 1))
			}
			return []any{&depths[0], stride, width, height, float32(2 * (m.IntN(8) / 7))}
		},
		"CullSmall": func(m *maker) []any {
			vertices, indices, count := one[Vertices](m), elements[uint32](m, m.n), 1+m.IntN(MaxShared)
			r := &Rect{Left: m.Int32N(TileWidth), Top: m.Int32N(TileHeight)}
			size := func() int32 { return []int32{1, 2, 15, 16, 17, TileWidth}[m.IntN(6)] }
			r.Right, r.Bottom = min(r.Left+size(), TileWidth), min(r.Top+size(), TileHeight)
			// Vertices lie at and beside the samples that end the rectangle, and far beyond them.
			place := func(from, to int32) int32 {
				return []int32{from, to - 1, from + 16, -GuardBand / Subpixels, GuardBand / Subpixels}[m.IntN(5)]*Subpixels + m.Int32N(3) - 1
			}
			for i := range count {
				vertices.X[i], vertices.Y[i] = place(r.Left, r.Right), place(r.Top, r.Bottom)
			}
			return []any{one[[MaxTriangles]uint32](m), packedIndices(m, indices, count), elements[uint32](m, m.n), vertices, r, count}
		},
		"CullByOutcodes": func(m *maker) []any {
			// Small whole numbers round alike on each CPU. The Go leaves the bits past the last triangle clear, and so does a vector of them.
			count, triangles, planes := 1+m.IntN(MaxShared), 64*(1+m.IntN(2)), one[Candidates](m)
			words := elements[uint32](m, 3*count+triangles+SpareWords)
			for i := range 3 * count {
				words[i] = math.Float32bits(float32(m.IntN(5) - 2))
			}
			packedIndices(m, words[3*count:], count)
			cluster := m.IntN(MaxCandidates)
			for i := range 8 {
				planes.Planes[i/4][i%4][cluster] = []float32{-1, 0, 0.5, 1, 1.5, 300, -70000}[m.IntN(7)]
			}
			return []any{words[:3*count+triangles], elements[uint32](m, m.n), planes, cluster, count}
		},
		"Assemble": func(m *maker) []any {
			n, indices := roundUp(max(m.n, 1)), one[[MaxTriangles]uint32](m)
			packedIndices(m, indices[:], MaxShared)
			return []any{one[Triangles](m), indices, one[Vertices](m), m.Int32(), m.IntN(MaxTriangles - n + 1), n}
		},
		"ListRays": func(m *maker) []any {
			layer, left, top := one[Layer](m), m.Int32N(TileWidth), m.Int32N(TileHeight)
			band := &Band{left, top, min(left+1+m.Int32N(40), TileWidth), min(top+1+m.Int32N(12), TileHeight), TileWidth, 0, 0, 0, 0.5, 0.002, -0.001}
			band.From, band.Slant = left<<BandBits+m.Int32N(40<<BandBits)-10<<BandBits, m.Int32N(6<<BandBits)-3<<BandBits
			band.To = band.From + m.Int32N(30<<BandBits)
			return []any{one[Rays](m), layer, band}
		},
		"CopyRows": func(m *maker) []any {
			width, height := Widest+m.n, 1+m.IntN(4)
			toStride, fromStride := width+m.IntN(9), width*m.IntN(2)
			to, from := elements[uint32](m, (height-1)*toStride+width), elements[uint32](m, (height-1)*fromStride+width)
			return []any{to, from, toStride, fromStride, width, height}
		},
		"GatherUnchecked": func(m *maker) []any {
			n, column := Widest+m.n, func() []float32 { return elements[float32](m, Widest+m.n) }
			return []any{column(), column(), column(), elements[Vec](m, 9), indicesBelow(m, n, 8), one[Vec](m)}
		},
		"GatherCornersUnchecked": func(m *maker) []any {
			return []any{one[[3]Columns](m), elements[Vec](m, 9), indicesBelow(m, 3*(Widest+m.n), 8), Widest + m.n}
		},
		"Prefetch": func(m *maker) []any { return []any{elements[uint32](m, m.n)} },
		"CoveredBlocks": func(m *maker) []any {
			layer := one[Layer](m)
			for i := range layer.ID {
				layer.ID[i] *= m.Uint32N(12) / 11
			}
			return []any{new([TileSamples / Lanes]BlockRef), layer, Lanes * (1 + m.IntN(TileWidth/Lanes)), 1 + m.IntN(8)}
		},
		"LoadBlocks": func(m *maker) []any {
			return []any{one[Blocks](m), blockList(m), one[Layer](m), elements[uint32](m, 3*40+32), 40}
		},
		"StoreBlocks": func(m *maker) []any { return []any{one[Blocks](m), blockList(m), elements[uint32](m, 3*40+32), 40} },
		"PackPlanes": func(m *maker) []any {
			n := 4 + 4*m.IntN(MaxPrepared/4)
			return []any{elements[Planes](m, n), one[[Lanes]Attribute](m), n}
		},
		"Interpolate": func(m *maker) []any {
			records, columns := elements[Planes](m, []int{3, 7, 17, 18, 100}[m.trial/2%5]), one[[Lanes]Attribute](m)
			packPlanes(records[1:], columns, min(len(records)-1, MaxPrepared))
			for i := range records {
				records[i][1][6], records[i][2][6] = 0, 0
			}
			if m.trial%3 == 0 {
				columns = nil
			}
			blocks, id := one[Blocks](m), 1
			for i := range blocks.ID {
				if m.IntN(1+m.trial%9) == 0 {
					id = 1 + m.IntN(len(records)-1)
				}
				blocks.ID[i] = uint32(id * PlanesSize)
			}
			return []any{one[[Lanes]Row](m), records, columns, blocks, 4 + 3*m.IntN(2), 2 + 2*m.IntN(MaxBlocks/2)}
		},
		"Filter": func(m *maker) []any {
			texels, taps := elements[uint32](m, 2+m.n), one[Taps](m)
			for i := range taps.Upper {
				taps.Upper[i], taps.Lower[i] = m.Uint32N(uint32(m.n+1)), m.Uint32N(uint32(m.n+1))
				taps.Across[i], taps.Down[i] = m.Uint32N(128), m.Uint32N(128)
			}
			return []any{one[Words](m), texels, taps, max(m.n, 1)}
		},
	} {
		argumentMakers[name] = func(m *maker, _ []reflect.Value) (values []reflect.Value) {
			for _, arg := range arguments(m) {
				values = append(values, reflect.ValueOf(arg))
			}
			return values
		}
	}
	// A rough length of the normal suits only a matte surface, under lights that do not cancel each other.
	argumentMakers["LightMatte"] = func(m *maker, random []reflect.Value) []reflect.Value {
		light := func() DirectionalLight {
			return DirectionalLight{Vec{m.Float32() - 0.5, m.Float32() - 0.5, m.Float32()}.unit(), m.Float32()}
		}
		for i, share := range random[2].Interface().(*Row) {
			random[2].Elem().Index(i).SetFloat(float64(saturate(share)))
		}
		random[3] = reflect.ValueOf(&Lights{light(), light(), light(), 0.2, 0.1, m.Float32()})
		random[4] = reflect.ValueOf(&MetallicRoughness{Roughness: 0.4 + 0.6*m.Float32()})
		return random
	}
}

func elements[T any](m *maker, n int) []T {
	return unsafe.Slice((*T)(m.slice(reflect.TypeFor[T](), n).UnsafePointer()), n)
}

func one[T any](m *maker) *T { return &elements[T](m, 1)[0] }

func indicesBelow(m *maker, n int, limit uint32) []uint32 {
	indices := elements[uint32](m, n)
	for i := range indices {
		indices[i] = m.Uint32N(limit)
	}
	return indices
}

// packedIndices gives each word three corners below a count, and returns the words.
func packedIndices(m *maker, words []uint32, count int) []uint32 {
	for i := range words {
		words[i] = uint32(m.IntN(count) | m.IntN(count)<<8 | m.IntN(count)<<16 | m.IntN(256)<<24)
	}
	return words
}

func blockList(m *maker) []BlockRef {
	list := elements[BlockRef](m, 1+m.IntN(MaxBlocks))
	for i := range list {
		list[i] = BlockRef{uint8(Lanes * m.IntN(4)), uint8(m.IntN(4)), uint16(Lanes * m.IntN(TileSamples/Lanes))}
	}
	return list
}

// fillArguments sets up triangles of one size, from less than a sample to more than the window.
func fillArguments(m *maker) []any {
	window := Window{Width: Lanes * (1 + m.Int32N(TileWidth/Lanes)), Height: 1 + m.Int32N(TileHeight)}
	var triangles Triangles
	size := int32(200 << (m.trial % 10))
	for i := range MaxTriangles {
		x, y := m.Int32N(window.Width*Subpixels), m.Int32N(window.Height*Subpixels)
		for k := range 3 {
			triangles.X[k][i], triangles.Y[k][i] = x+m.Int32N(2*size)-size, y+m.Int32N(2*size)-size
			triangles.Depth[k][i] = 0.1 + m.Float32()
		}
	}
	target, out := &Target{ID: PlanesSize, Stride: window.Width}, new(TriangleSetup)
	for i := range target.Opaque.Depth {
		target.Opaque.Depth[i] = float32(i%5) / 5
	}
	setup(out, &triangles, &window, &Facing{Back: 1, FrontBias: 1, BackBias: 0.99}, MaxTriangles)
	setLimits(out, &triangles, &window, MaxTriangles)
	return []any{target, out, m.n}
}
