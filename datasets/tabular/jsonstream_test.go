package tabular

import (
	"bufio"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestLinesAreSplitAlikeHoweverTheyArrive(t *testing.T) {
	const content = "one\r\n\ntwo\rthree\n\r\nlast"
	for _, in := range []io.Reader{strings.NewReader(content), iotest.OneByteReader(strings.NewReader(content))} {
		lines := bufio.NewScanner(in)
		lines.Split(new(lineSplitter).split)
		var got []string
		for lines.Scan() {
			got = append(got, lines.Text())
		}
		if want := []string{"one", "", "two", "three", "", "last"}; !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	}
}

func TestALineOfAnyLengthIsMeasuredToItsEnd(t *testing.T) {
	for length := range 1100 {
		for _, rest := range []string{"", "\n", "\r", "\r\nx\n", "\nx\r"} {
			if got := lineLength([]byte(strings.Repeat("a", length) + rest)); got != length {
				t.Fatalf("%d bytes before %q were measured as %d", length, rest, got)
			}
		}
	}
}

func TestTextFillsEachRead(t *testing.T) {
	source, buffer := &text{decoded: iotest.OneByteReader(strings.NewReader("abcdefg"))}, make([]byte, 5)
	if n, err := source.Read(buffer); n != 5 || err != nil {
		t.Errorf("the first read gave %d, %v", n, err)
	}
	if n, _ := source.Read(buffer); string(buffer[:n]) != "fg" {
		t.Errorf("the last read gave %q", buffer[:n])
	}
}
