package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func onEachLevel(t *testing.T, test func(t *testing.T)) {
	best := Using
	defer func() { Using = best }()
	for Using = Go; Using <= best; Using++ {
		t.Run(Using.String(), test)
	}
}

func TestExpAndLog(t *testing.T) {
	for x := float32(-60); x < 60; x += 0.0137 {
		if got, want := float64(exp2(x)), math.Exp2(float64(x)); math.Abs(got/want-1) > 4e-6 {
			t.Fatalf("exp2(%v) = %v, want %v", x, got, want)
		}
		if got := log2(float32(math.Exp2(float64(x)))); abs(got-x) > 3e-5 {
			t.Fatalf("log2(2^%v) = %v", x, got)
		}
	}
	if exp(0) != 1 || abs(exp(1)-math.E) > 2e-5 || exp(-1000) > 1e-37 {
		t.Errorf("exp gives %v, %v and %v for 0, 1 and -1000", exp(0), exp(1), exp(-1000))
	}
}

// specBRDF is Appendix B of the glTF specification for one channel, times N·L, with the eye along +Z.
func specBRDF(n, l Vec, base, metallic, roughness float64) float64 {
	v := Vec{0, 0, 1}
	h := l.add(v).unit()
	nl, nv, nh, vh := float64(n.dot(l)), float64(n.dot(v)), float64(n.dot(h)), float64(v.dot(h))
	a2 := math.Pow(roughness, 4)
	lobe := nh*nh*(a2-1) + 1
	distribution := a2 / (math.Pi * lobe * lobe)
	visibility := 0.5 / (nv*math.Sqrt(a2+(1-a2)*nl*nl) + nl*math.Sqrt(a2+(1-a2)*nv*nv))
	fresnel := func(f0 float64) float64 { return f0 + (1-f0)*math.Pow(1-vh, 5) }
	plastic := (1-fresnel(0.04))*base/math.Pi + fresnel(0.04)*distribution*visibility
	metal := fresnel(base) * distribution * visibility
	return (plastic*(1-metallic) + metal*metallic) * max(nl, 0)
}

func TestKeyLightFollowsTheGLTFModel(t *testing.T) {
	// A lamp of power 1 has an irradiance of π.
	lights := Lights{Key: DirectionalLight{Vec{-0.46, 0.62, 0.64}.unit(), 1}}
	onEachLevel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 1))
		var (
			normals  [3]Row
			lighting Lighting
		)
		for range 50 {
			surface, base := MetallicRoughness{float32(random.IntN(3)) / 2, 0.2 + 0.8*random.Float32()}, random.Float64()
			for i := range normals[0] {
				normals[0][i], normals[1][i], normals[2][i] = -0.6*random.Float32(), 0.7*random.Float32(), 1
			}
			Normalize(&normals, len(normals[0]))
			LightGlossy(&lighting, &normals, (*Row)(slices.Repeat([]float32{1}, len(Row{}))), &lights, &surface, len(normals[0]))
			for i := range normals[0] {
				got := base*float64(lighting.Tinted[i]) + float64(lighting.Untinted[i])
				metallic, roughness := float64(surface.Metallic), float64(surface.Roughness)
				want := math.Pi * specBRDF(normalAt(&normals, i), lights.Key.Direction, base, metallic, roughness)
				// Hammon's visibility term is the only approximation.
				if math.Abs(got-want) > 0.07*want {
					t.Fatalf("%+v, base %.2f, normal %v: %.4f, want %.4f", surface, base, normalAt(&normals, i), got, want)
				}
			}
		}
	})
}

func TestSRGBCurves(t *testing.T) {
	exact := func(level float64) float64 {
		if x := level / 255; x > 0.04045 {
			return math.Pow((x+0.055)/1.055, 2.4)
		}
		return level / 255 / 12.92
	}
	best := Using
	defer func() { Using = best }()
	encodes := func(light float32, level uint32) {
		colors := Colors{{light}, {light}, {light}}
		for Using = Go; Using <= best; Using++ {
			b := Blocks{ID: &Words{1}}
			if WriteOpaque(&b, &colors, 1); b.Color[0] != opaque|level*0x10101 {
				t.Errorf("%v encodes %v to %x, want level %x", Using, light, b.Color[0], level)
			}
		}
	}
	for level := range uint32(256) {
		light := decodePolynomial(level, 0, 1)
		if got := float64(light); got < exact(float64(level)-0.9) || got > exact(float64(level)+0.9) {
			t.Errorf("level %d decodes to %v", level, got)
		}
		if got := encodeCurve(light*encodeWhite) - snapperBits; got != level {
			t.Errorf("level %d comes back as %d", level, got)
		}
		encodes(float32(exact(float64(level))), level)
	}
	for _, light := range []float32{1.001, 50, float32(math.Inf(1))} {
		encodes(light, 255)
	}
	encodes(-0.5, 0)
}

// Filter reads memory unchecked, so it rests on this.
func TestTapsStayInsideTheTexture(t *testing.T) {
	m := Mipmap{Start: [16]int32{0, 35, 47}, Width: 5, Height: 3, LastLevel: 2, LastIndex: 55}
	onEachLevel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(2, 2))
		var (
			rows [4]Row
			taps Taps
		)
		for range 200 {
			for i := range 4 * len(rows[0]) {
				rows[i%4][i/4] = math.Float32frombits(random.Uint32() | 0x7f800000*uint32(random.IntN(8)/7))
			}
			TextureTaps(&taps, (*[3]Row)(rows[:]), &rows[3], new(Words), &m, 15, len(rows[0]))
			for i, upper := range taps.Upper {
				if upper > m.LastIndex || taps.Lower[i] > m.LastIndex+7 || taps.Across[i] > 127 || taps.Down[i] > 127 {
					t.Fatalf("tap %d, %d at %d, %d", upper, taps.Lower[i], taps.Across[i], taps.Down[i])
				}
			}
		}
	})
}

// geometry is all that the kernels that decide coverage produce.
type geometry struct {
	vertices Vertices
	extents  ScreenBounds
	rows     [MaxTriangles]int32
	opaque   Layer
	won      int32
	kept     [MaxTriangles]uint32
}

func runGeometry(seed uint64) *geometry {
	random := rand.New(rand.NewPCG(seed, 3))
	number := func(scale float32) float32 { return float32(random.NormFloat64()) * scale }
	row := func(scale, offset float32) Linear { return Linear{number(scale), number(scale), number(scale), offset} }
	view := View{X: row(2e4, 0), Y: row(1e4, 0), Distance: row(0.1, 2), Section: row(1, -2), Margin: 2}
	view.Projection = Projection{Perspective: 1, DepthOffset: 1, Near: 0.01}
	window, out := Window{Left: -64 * Subpixels, Top: -32 * Subpixels, Width: 128, Height: 64}, new(geometry)
	var (
		xyz       [3][MaxVertices]float32
		boxes     Boxes
		patches   TriangleSetup
		triangles Triangles
		target    = &Target{ID: PlanesSize, Stride: window.Width}
	)
	for k := range 3 {
		for i := range MaxVertices {
			xyz[k][i], boxes.Center[k][i%MaxBoxes], boxes.Half[k][i%MaxBoxes] = number(1), number(4), abs(number(3))
		}
	}
	positions := slices.Concat(xyz[0][:MaxVertices], xyz[1][:MaxVertices], xyz[2][:MaxVertices])
	Project(&out.vertices, positions, MaxVertices, &view, &window, MaxVertices)
	Classify(&out.vertices, positions, MaxVertices, &view, &window, MaxVertices)
	indices := make([]uint32, random.IntN(MaxTriangles+1))
	for i := range indices {
		indices[i] = random.Uint32() & 0x7f7f7f7f
	}
	clear(out.kept[CullSmall(&out.kept, indices, nil, &out.vertices, &Rect{0, 0, window.Width, window.Height}, MaxShared):])
	FrustumCull(&out.extents, &boxes, &view, &window, MaxBoxes)
	for i := range MaxTriangles {
		for k := range 3 {
			triangles.X[k][i], triangles.Y[k][i] = out.vertices.X[i]+int32(number(2e3)), out.vertices.Y[i]+int32(number(2e3))
			triangles.Depth[k][i] = out.vertices.Depth[i+k]
		}
	}
	Setup(&patches, &triangles, &window, &Facing{Back: 1, FrontBias: 1, BackBias: 0.99}, MaxTriangles)
	SetLimits(&patches, &triangles, &window, MaxTriangles)
	Fill(target, &patches, MaxTriangles)
	out.rows, out.opaque, out.won = patches.Rows, target.Opaque, target.Count
	return out
}

func TestCoverageHasTheSameBitsOnEachLevel(t *testing.T) {
	var fromGo []*geometry
	onEachLevel(t, func(t *testing.T) {
		for seed := range uint64(40) {
			got := runGeometry(seed)
			if got.won == 0 {
				t.Fatalf("seed %d fills nothing", seed)
			}
			if Using == Go {
				fromGo = append(fromGo, got)
			} else if *got != *fromGo[seed] {
				t.Fatalf("seed %d differs from Go", seed)
			}
		}
	})
}
