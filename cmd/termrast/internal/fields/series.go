package fields

import (
	"cmp"
	"slices"
)

// Series is the values of one source in the files of a sequence, from which all of them take one range.
type Series struct {
	// By is the source's name.
	By string
	// Buried reports that [Source.Buried] holds in some file.
	Buried bool
	values Values
	files  int
}

// Series returns the series of one file. It is nil if the painter is, or colours parts or materials.
func (p *Painter) Series() *Series {
	if p == nil || p.Source.Is(Part) || p.property != nil {
		return nil
	}
	return &Series{p.Source.Name, p.Source.Buried(p.Values), *p.Values, 1}
}

// With returns the series of the files of both, or s if the other is of another source. Either may be nil.
func (s *Series) With(other *Series) *Series {
	if s == nil || other == nil || s.By != other.By {
		return cmp.Or(s, other)
	}
	both := &Series{s.By, s.Buried || other.Buried, s.values, s.files + other.files}
	both.values.include(&other.values)
	share := func(of *Series) []float64 { return of.values.thinned(max(sampleSize*of.files/both.files, 1)) }
	both.values.sample = slices.Concat(share(s), share(other))
	slices.Sort(both.values.sample)
	return both
}

// thinned returns so many evenly spaced quantiles, if there is a sample.
func (v *Values) thinned(count int) (quantiles []float64) {
	for i := 0; i < count && len(v.sample) > 0; i++ {
		quantiles = append(quantiles, v.quantile((float64(i)+0.5)/float64(count)))
	}
	return quantiles
}
