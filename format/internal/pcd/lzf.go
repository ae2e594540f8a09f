package pcd

import "errors"

var errLZF = errors.New("the compressed data is damaged")

// decompressLZF fills out from LZF data. A control byte below 32 is followed by that many literals and one more. Any other
// holds a match's length in its top 3 bits, which a byte extends if they are all set, and the top of a 13-bit distance.
func decompressLZF(out, in []byte) error {
	// Where there is room, a fixed run is copied and its excess later overwritten, which is quicker than an exact copy.
	type run [32]byte
	at := 0
	for i := 0; i < len(in); {
		control := int(in[i])
		i++
		if control < 32 {
			n := control + 1
			switch {
			case i+len(run{}) <= len(in) && at+len(run{}) <= len(out):
				*(*run)(out[at:]) = run(in[i:])
			case i+n <= len(in) && at+n <= len(out):
				copy(out[at:], in[i:i+n])
			default:
				return errLZF
			}
			i, at = i+n, at+n
			continue
		}
		n := control>>5 + 2
		if n == 9 && i < len(in) {
			n += int(in[i])
			i++
		}
		if i == len(in) {
			return errLZF
		}
		from := at - (control&31<<8 | int(in[i])) - 1
		i++
		if from < 0 || at+n > len(out) {
			return errLZF
		}
		if n <= 8 && at-from >= 8 && at+8 <= len(out) {
			*(*[8]byte)(out[at:]) = [8]byte(out[from:])
			at += n
			continue
		}
		for end := at + n; at < end; { // a match may overlap itself
			at += copy(out[at:end], out[from:at])
		}
	}
	if at != len(out) {
		return errLZF
	}
	return nil
}
