package duck

// #include <malloc.h>
import "C"

// Trim returns to the system the memory that DuckDB has freed, which glibc would keep.
func Trim() { C.malloc_trim(0) }
