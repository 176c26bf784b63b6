package duck

import (
	"testing"
)

func TestMemoryAndDiskAreToldApart(t *testing.T) {
	const spills = "SELECT max(n) FROM (SELECT row_number() OVER (ORDER BY hash(i)) AS n FROM range(5000000) AS r(i))"
	for statement, want := range map[string]Fault{
		"SELECT median(i) FROM range(50000000) AS r(i)":  OutOfMemory,
		"SET max_temp_directory_size = '1MB'; " + spills: Write,
		"SELECT 'No space left on device'::INTEGER":      Overflow,
	} {
		db, err := Open(t.Context(), Settings{Scratch: t.TempDir(), Memory: 48e6})
		check(t, err)
		if err := db.Exec(t.Context(), "SET threads = 1; "+statement); Classify(err) != want {
			t.Errorf("%s: got %d from %v", statement, Classify(err), err)
		}
		check(t, db.Close())
	}
}
