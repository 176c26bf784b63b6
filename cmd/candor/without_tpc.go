package main

// The driver links DuckDB's TPC-H and TPC-DS generators, whose licence restricts passing them on, and which Candor
// never calls. These two functions stand in for their entry points, so the linker leaves them out of the program.

/*
#include <stdint.h>

// Layout 2 of duckdb_extension_descriptor, in DuckDB's duckdb_static_extension.h.
typedef struct {
	uint32_t version;
	void *set_error, *internal;
	const char *name, *extension_version, *api_version;
	void *entry_cpp, *entry_capi_v1, *entry_capi_v2;
	void (*database_callback)(void *);
} descriptor;

static void do_nothing(void *database) {}

static int32_t describe_nothing(descriptor *d, const char *name) {
	d->version = 2;
	d->name = name;
	d->database_callback = do_nothing;
	return 0;
}

int32_t duckdb_extension_tpch_describe(descriptor *d) { return describe_nothing(d, "without_tpch"); }
int32_t duckdb_extension_tpcds_describe(descriptor *d) { return describe_nothing(d, "without_tpcds"); }
*/
import "C"
