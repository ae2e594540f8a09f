package geom

// Ray is a half-line, with a thickness that lets it strike points and lines.
type Ray struct {
	// Direction has length 1.
	Origin, Direction Vec3
	// Radius is half the thickness at Origin, and Spread is how much it grows with each unit of distance.
	Radius, Spread float64
}

// At returns the point at a distance along r.
func (r Ray) At(distance float64) Vec3 { return r.Origin.Add(r.Direction.Scale(distance)) }
