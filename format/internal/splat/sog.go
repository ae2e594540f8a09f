package splat

// SOG (PlayCanvas's manual, "The SOG Format") is a meta.json and lossless pictures that hold a splat in each
// pixel. A .sog file is a zip of those. Most bytes index a codebook, for which version 1 has a range in place.

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/go-json-experiment/json"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// IsSOG reports whether a file that begins with head may be the meta.json of a SOG scene.
func IsSOG(head []byte) bool {
	has := func(text string) bool { return bytes.Contains(head, []byte(text)) }
	return bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) && has(`"means"`) && has(`"mins"`) && has(`"files"`)
}

type sogMeta struct {
	Version   int          `json:"version"`
	Count     int          `json:"count"`
	Means     sogProperty  `json:"means"`
	Scales    sogProperty  `json:"scales"`
	Quats     sogProperty  `json:"quats"`
	Colors    sogProperty  `json:"sh0"`
	Harmonics *sogProperty `json:"shN"`
}

type sogProperty struct {
	Files    []string  `json:"files"`
	Codebook []float64 `json:"codebook"`
	Mins     numbers   `json:"mins"`
	Maxs     numbers   `json:"maxs"`
	Shape    []int     `json:"shape"`
}

// numbers is a list in JSON, or one number that serves for all.
type numbers []float64

func (n *numbers) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]float64)(n))
}

// lerp returns the value that lies a share of the way through a channel's range, or 0 if there is none.
func (p *sogProperty) lerp(channel int, share float64) float64 {
	if len(p.Mins) == 0 || len(p.Maxs) == 0 {
		return 0
	}
	low, high := p.Mins[min(channel, len(p.Mins)-1)], p.Maxs[min(channel, len(p.Maxs)-1)]
	return low + (high-low)*share
}

// table returns what each byte of each channel stands for, after a conversion.
func (p *sogProperty) table(convert func(float64) float32) *[4][256]float32 {
	table := new([4][256]float32)
	for channel := range table {
		for b := range table[channel] {
			value := p.lerp(channel, float64(b)/255)
			if b < len(p.Codebook) {
				value = p.Codebook[b]
			}
			table[channel][b] = convert(value)
		}
	}
	return table
}

// The pictures.
const (
	sogMeansLow = iota
	sogMeansHigh
	sogScales
	sogQuats
	sogColors
	sogCentroids
	sogLabels
)

const sogLatest, sogMaxMeta, sogEntriesPerRow = 3, 16 << 20, 64

// ReadSOG reads a meta.json, and the pictures beside it.
func ReadSOG(src *source.Source) (*scene.Scene, error) {
	meta, names, err := readSOGMeta(src)
	if err != nil {
		return nil, err
	}
	pictures, errs := make([]*image.NRGBA, len(names)), make([]error, len(names))
	parallel.Each(len(names), func(i int) {
		pictures[i], errs[i] = src.ReadDataPicture(names[i])
		if errs[i] == nil && i != sogCentroids && len(pictures[i].Pix)/4 < meta.Count {
			errs[i] = fmt.Errorf("it has %d pixels for %d splats", len(pictures[i].Pix)/4, meta.Count)
		}
		if errs[i] != nil {
			errs[i] = fmt.Errorf("picture %s: %w", source.Quote(names[i]), errs[i])
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	degree := 0
	if meta.Harmonics != nil {
		width := pictures[sogCentroids].Rect.Dx()
		degree = DegreeOf(width / sogEntriesPerRow)
		if width != sogEntriesPerRow*Coefficients(degree) {
			return nil, fmt.Errorf("picture %s: a width of %d suits no degree of harmonics", source.Quote(names[sogCentroids]), width)
		}
	}
	m, err := New(src, meta.Count, degree)
	if err != nil {
		return nil, err
	}
	return Scene(m, TrainedUp), FillFrom(src, m, meta.decoder(pictures, Coefficients(degree)))
}

// readSOGMeta also returns the names of the pictures, in the order of their constants.
func readSOGMeta(src *source.Source) (meta sogMeta, names []string, err error) {
	if src.Size() > sogMaxMeta {
		return meta, nil, fmt.Errorf("it is no zip file, and is %w of %d MiB for a SOG's meta.json", scene.ErrLimit, sogMaxMeta>>20)
	}
	data, err := src.Bytes()
	if err != nil {
		return meta, nil, err
	}
	if err := json.Unmarshal(data, &meta); err != nil {
		return meta, nil, fmt.Errorf("not a SOG scene, or a damaged one: %w", err)
	}
	if meta.Version <= 1 && len(meta.Means.Shape) > 0 {
		meta.Version, meta.Count = 1, meta.Means.Shape[0]
	}
	if meta.Version < 1 || meta.Version > sogLatest {
		return meta, nil, fmt.Errorf("SOG version %d is not read, only versions 1 to %d", meta.Version, sogLatest)
	}
	if meta.Count < 0 || len(meta.Means.Mins) < 3 || len(meta.Means.Maxs) < 3 {
		return meta, nil, errors.New("it lacks the count of splats or the range of their positions")
	}
	for _, p := range []struct {
		*sogProperty
		name  string
		files int
		coded bool
	}{
		{&meta.Means, "means", 2, false}, {&meta.Scales, "scales", 1, true}, {&meta.Quats, "quats", 1, false},
		{&meta.Colors, "sh0", 1, true}, {meta.Harmonics, "shN", 2, true},
	} {
		switch {
		case p.sogProperty == nil:
		case len(p.Files) < p.files:
			return meta, nil, fmt.Errorf("%s names %d of its %d files", p.name, len(p.Files), p.files)
		case p.coded && len(p.Codebook) == 0 && min(len(p.Mins), len(p.Maxs)) == 0:
			return meta, nil, fmt.Errorf("%s has no codebook and no range", p.name)
		default:
			names = append(names, p.Files[:p.files]...)
		}
	}
	return meta, names, nil
}

func (meta *sogMeta) decoder(pictures []*image.NRGBA, coefficients int) Decoder {
	scales, colors := meta.Scales.table(func(x float64) float32 { return float32(math.Exp(x)) }), meta.Colors.table(Color)
	var opacities [256]float32
	for b := range opacities {
		opacities[b] = [...]float32{
			1: Opacity(meta.Colors.lerp(3, float64(b)/255)), 2: float32(b) / 255, 3: float32(b*b) / (204 * 204),
		}[meta.Version]
	}
	harmonics := cmp.Or(meta.Harmonics, new(sogProperty)).table(func(x float64) float32 { return float32(x) })
	return func(i int, g *scene.Gaussian) geom.Vec3f {
		pixel := func(picture int) []byte { return pictures[picture].Pix[4*i:][:4] }
		s, c := pixel(sogScales), pixel(sogColors)
		g.Scale = geom.Vec3f{X: scales[0][s[0]], Y: scales[1][s[1]], Z: scales[2][s[2]]}
		g.Color, g.Opacity = [3]float32{colors[0][c[0]], colors[1][c[1]], colors[2][c[2]]}, opacities[c[3]]
		g.Rotation = meta.rotation(pixel(sogQuats))
		if coefficients > 0 {
			meta.lookUpHarmonics(g, pixel(sogLabels), pictures[sogCentroids].Pix, coefficients, &harmonics[0])
		}
		low, high := pixel(sogMeansLow), pixel(sogMeansHigh)
		coordinate := func(axis int) float32 {
			logarithm := meta.Means.lerp(axis, float64(int(high[axis])<<8|int(low[axis]))/65535)
			return float32(math.Copysign(math.Exp(math.Abs(logarithm))-1, logarithm))
		}
		return geom.Vec3f{X: coordinate(0), Y: coordinate(1), Z: coordinate(2)}
	}
}

// rotation decodes the smallest three components or, from version 3, the exponential map.
func (meta *sogMeta) rotation(b []byte) [4]float32 {
	if meta.Version < 3 {
		return FromWXYZ(SmallestThree(int(b[3]%4), signedByte(b[0]), signedByte(b[1]), signedByte(b[2])))
	}
	p := geom.V(float64(b[0])-128, float64(b[1])-128, float64(b[2])-128)
	q := geom.AxisAngle(p, p.Len()*math.Pi/127)
	return [4]float32{float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)}
}

// lookUpHarmonics takes a splat's harmonics from the palette. A label past its end gives none.
func (meta *sogMeta) lookUpHarmonics(g *scene.Gaussian, label, palette []byte, coefficients int, codebook *[256]float32) {
	entry := int(label[0]) | int(label[1])<<8
	if meta.Version >= 3 {
		entry |= int(label[2]) << 16
	}
	if 4*(entry+1)*coefficients > len(palette) {
		clear(g.Harmonics[:])
		return
	}
	for k := range min(coefficients, len(g.Harmonics)/3) {
		from, to := palette[4*(entry*coefficients+k):][:3], g.Harmonics[3*k:][:3]
		to[0], to[1], to[2] = codebook[from[0]], codebook[from[1]], codebook[from[2]]
	}
}
