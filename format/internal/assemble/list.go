package assemble

import (
	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/grow"
)

// Append is append that grows as [grow.By] does.
func Append[T any](list, more []T) []T { return append(grow.By(list, len(more)), more...) }

// Pad lengthens list to n items with copies of value.
func Pad[T any](list []T, n int, value T) []T {
	for list = grow.By(list, n-len(list)); len(list) < n; {
		list = append(list, value)
	}
	return list
}

// Forecast is how many times a block fits into the rest of its file. It sizes
// lists whose length no header gives, since each list outgrown is memory held.
type Forecast float64

// ForecastAfter returns the forecast for what follows a block.
func ForecastAfter(src *source.Source, block source.Block) Forecast {
	size := int64(len(block.Data))
	return Forecast(float64(src.Size()-block.Offset-size) / float64(max(size, 1)))
}

// Reserve takes a list to which a block has added items. If it is nearly full, it
// gets room for the rest of the file at that rate. A large guess is taken in steps.
func Reserve[T any](list []T, added int, f Forecast) []T {
	const maxGrowth = 64
	if f == 0 || cap(list)-len(list) >= 2*added {
		return list
	}
	room := 1.1 * float64(f) * float64(added)
	for room > maxGrowth*float64(len(list)) {
		room /= maxGrowth / 4
	}
	return grow.By(list, int(room))
}
