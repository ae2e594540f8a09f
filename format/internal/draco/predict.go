// An attribute is stored as corrections to values predicted from the entries before
// them. The parallelogram rule (Touma and Gotsman, "Triangle Mesh Compression", 1998)
// mirrors a known triangle across the edge that faces the new vertex. The arithmetic
// is on integers and must match the encoder's bit for bit, overflow included.

package draco

// The prediction schemes, by their numbers in the bitstream.
const (
	noPrediction              = -2
	difference                = 0
	oneParallelogram          = 1
	retiredParallelograms     = 2
	retiredTexCoords          = 3
	constrainedParallelograms = 4
	portableTexCoords         = 5
	geometricNormals          = 6
)

// The ways in which a correction applies to a prediction.
const wrapTransform, octahedronTransform = 1, 3

// maxParallelograms is how many parallelograms may predict one entry.
const maxParallelograms = 4

// predictor is what is needed to turn an attribute's corrections into values.
type predictor struct {
	scheme int
	// Normals use the octahedron, and the other attributes the span.
	span       span
	octahedron octahedron
	// creases tells which parallelograms to leave out, by how many an entry has.
	creases [maxParallelograms]countedFlags
	// sides tells on which side of an edge a texture coordinate lies, or whether a normal is turned over.
	sides countedFlags
	// outOfFlags says that the flags ran out.
	outOfFlags bool
}

type countedFlags struct {
	flagReader
	count int
}

func (p *predictor) needsPositions() bool {
	return p.scheme == portableTexCoords || p.scheme == geometricNormals
}

// span is the range of an attribute's integers, within which corrections wrap around.
type span struct{ low, high int32 }

// correct applies a correction as the stream holds it.
func (s span) correct(predicted, correction int32) int32 {
	value := min(max(predicted, s.low), s.high) + unzigzag(correction)
	if value > s.high {
		return value - (s.high - s.low + 1)
	}
	if value < s.low {
		return value + (s.high - s.low + 1)
	}
	return value
}

func (d *decoder) predictionScheme(a *attribute) {
	a.scheme = d.int8()
	if a.scheme == noPrediction {
		return
	}
	isNormal, transform := a.storage == octahedralValues, d.int8()
	switch {
	case a.scheme < difference || a.scheme > geometricNormals:
		d.failf("prediction scheme %d is unknown", a.scheme)
	case isNormal && transform != octahedronTransform, !isNormal && transform != wrapTransform:
		d.failf("prediction transform %d is not supported for attribute %d", transform, a.ID)
	case a.order == nil, isNormal && a.scheme != geometricNormals:
		a.scheme = difference // as the encoder falls back, without saying so
	case a.scheme == retiredParallelograms:
		d.failf("the retired multi-parallelogram prediction is not supported")
	case a.scheme == retiredTexCoords:
		d.failf("the retired floating-point prediction of texture coordinates is not supported")
	case a.scheme == geometricNormals && !isNormal, a.scheme == portableTexCoords && a.Components != 2:
		d.failf("prediction scheme %d does not suit attribute %d", a.scheme, a.ID)
	}
}

func (d *decoder) predictionData(a *attribute, entries int) {
	switch a.scheme {
	case noPrediction:
		return
	case constrainedParallelograms:
		for i := range a.creases {
			if count := d.varint(); count > 0 {
				a.creases[i] = countedFlags{d.flags(), count}
			}
		}
	case portableTexCoords:
		count := int(d.uint32())
		a.sides = countedFlags{d.flags(), count}
		if count > entries {
			d.failf("%d texture coordinates have %d prediction flags", entries, count)
		}
	}
	if a.storage != octahedralValues {
		a.span = span{d.int32(), d.int32()}
		if a.span.low > a.span.high {
			d.failf("attribute %d ranges from %d down to %d", a.ID, a.span.low, a.span.high)
		}
		return
	}
	a.octahedron = d.octahedron()
	if a.scheme == geometricNormals {
		a.sides.flagReader = d.flags()
	}
}

// restore turns the corrections into values.
func (a *attribute) restore(positions *attribute) {
	switch {
	case len(a.integers) == 0:
	case a.scheme == noPrediction:
		for i, symbol := range a.integers {
			a.integers[i] = unzigzag(symbol)
		}
	case a.scheme == geometricNormals:
		a.restoreNormals(positions)
	case a.scheme == portableTexCoords:
		a.restoreTexCoords(positions)
	case a.storage == octahedralValues:
		var s, t int32
		for rest := a.integers; len(rest) >= 2; rest = rest[2:] {
			s, t = a.octahedron.correct(s, t, rest[0], rest[1])
			rest[0], rest[1] = s, t
		}
	default:
		a.restoreInSpan()
	}
}

// restoreInSpan predicts each entry from parallelograms, where the scheme uses them, or else from the one before.
func (a *attribute) restoreInSpan() {
	n, values, span := a.Components, a.integers, a.span
	for c := range n {
		values[c] = span.correct(0, values[c])
	}
	var found [maxParallelograms]parallelogram
	for entry, at := int32(1), n; at < len(values); entry, at = entry+1, at+n {
		count := 0
		switch a.scheme {
		case oneParallelogram:
			if a.order.parallelogramAt(a.order.corners[entry], entry, &found[0]) {
				count = 1
			}
		case constrainedParallelograms:
			count = a.dropCreases(found[:a.order.parallelogramsAround(entry, &found)])
		}
		switch value := values[at:][:n]; count {
		case 0:
			for c, before := range values[at-n:][:n] {
				value[c] = span.correct(before, value[c])
			}
		case 1:
			for c := range value {
				value[c] = span.correct(found[0].tip(values, n, c), value[c])
			}
		default:
			for c := range value {
				var sum int32
				for i := range count {
					sum += found[i].tip(values, n, c)
				}
				value[c] = span.correct(sum/int32(count), value[c])
			}
		}
	}
}

// parallelogram holds the entries of a triangle, which is mirrored across an edge to predict a fourth vertex.
type parallelogram struct{ left, right, far int32 }

// tip returns component c of the fourth vertex, among values that have n each.
func (p *parallelogram) tip(values []int32, n, c int) int32 {
	return values[int(p.left)*n+c] + values[int(p.right)*n+c] - values[int(p.far)*n+c]
}

// parallelogramAt sets p to the triangle that faces a corner, and reports whether it is known before entry.
func (t *traversal) parallelogramAt(corner, entry int32, p *parallelogram) bool {
	far := t.opposite[corner]
	if far == none {
		return false
	}
	left, right := around(far)
	*p = parallelogram{t.entryAt(left), t.entryAt(right), t.entryAt(far)}
	return max(p.left, p.right, p.far) < entry
}

// parallelogramsAround finds the first parallelograms of an entry's fan, to the left and then to the right.
func (t *traversal) parallelogramsAround(entry int32, found *[maxParallelograms]parallelogram) (count int) {
	start := t.corners[entry]
	for corner, leftward := start, true; corner != none && count < len(found); {
		if t.parallelogramAt(corner, entry, &found[count]) {
			count++
		}
		if !leftward {
			corner = t.swingRight(corner)
			continue
		}
		corner = t.swingLeft(corner)
		if corner == start {
			break
		}
		if corner == none {
			corner, leftward = t.swingRight(start), false
		}
	}
	return count
}

// dropCreases moves the parallelograms that the encoder used to the front, and counts them.
func (p *predictor) dropCreases(found []parallelogram) (count int) {
	if len(found) == 0 {
		return 0
	}
	creases := &p.creases[len(found)-1]
	creases.count -= len(found)
	if creases.count < 0 {
		p.outOfFlags = true
	}
	for _, candidate := range found {
		if !creases.next() {
			found[count] = candidate
			count++
		}
	}
	return count
}
