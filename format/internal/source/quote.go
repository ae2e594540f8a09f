package source

// Quote returns a piece of a file in quotes for a message, without its middle if it is long.
func Quote[T string | []byte](text T) string {
	const keep = 60
	if len(text) > 2*keep {
		return `"` + string(text[:keep]) + "…" + string(text[len(text)-keep:]) + `"`
	}
	return `"` + string(text) + `"`
}
