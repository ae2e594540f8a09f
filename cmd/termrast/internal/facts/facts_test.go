package facts

import (
	"slices"
	"testing"
)

func TestNumbersAreReadable(t *testing.T) {
	for got, want := range map[string]string{
		number(20.000001, 20): "20", number(1234567.8, 1234567.8): "1234570",
		number(5_400_000.125, 100): "5400000.125", number(-1e-17, 1): "0", number(2.5e-9, 2.5e-9): "2.5e-09",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestLongListsAreCutAndRepeatsCounted(t *testing.T) {
	s := Summary{Materials: []string{"", "a\x1b", ""}, Animations: make([]animation, 20)}
	rows := s.Details()
	want := []Row{{"Materials", "(unnamed), 2 of them"}, {"", `a\x1b`}, {"Animations", "0: (unnamed), 0.00 s"}}
	if len(rows) != 15 || !slices.Equal(rows[1:4], want) || rows[14].Value != "and 9 more (see --json)" {
		t.Errorf("got %q", rows)
	}
}
