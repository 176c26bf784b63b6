package main

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/candor/candor/catalog"
)

// Each commit loads a pair of entities that bear the same mark, so an answer that mixed two generations would show it.
func TestWritersReadersAndGCTogether(t *testing.T) {
	const writers, loads = 3, 4
	s := newShell(t)
	s.config("entities: {a: {relationships: {b: {to: b, keys: {k: k}}}}}\nretention: {keep: 2, grace: 0s}")
	load := func(writer, n int) {
		dir := fmt.Sprint(writer, "-", n)
		own := fmt.Sprintf("%s/own%s.csv", dir, dir)
		for _, name := range []string{dir + "/a.csv", dir + "/b.csv", own} {
			s.write(name, "k,mark\n1,m"+dir+"\n")
		}
		if r := s.try("ingest", dir+"/a.csv", dir+"/b.csv", own); r.Error != nil {
			t.Error(r.Error)
		}
	}
	load(writers, 0)
	const request = `{"entity":"a","fields":["mark","b.mark"]}`
	server, viaCLI := s.serve(), func() reply { return s.try("query", "--request", request) }
	var writing, reading sync.WaitGroup
	for writer := range writers {
		writing.Go(func() {
			for n := range loads {
				load(writer, n)
			}
		})
	}
	done := make(chan struct{})
	for i, ask := range []func() reply{viaCLI, viaCLI, viaCLI, func() reply { return server.call("query_entity", request) }, func() reply { return s.try("gc") }} {
		reading.Go(func() {
			for last := false; !last; time.Sleep(20 * time.Millisecond) {
				select {
				case <-done:
					last = true
				default:
				}
				// With no grace period, a snapshot can go between reading the catalog and opening it.
				if r := ask(); r.Error != nil && (last || r.Error.Code != catalog.SnapshotExpired) || r.Error == nil && i < 4 && r.Items[0]["mark"] != r.Items[0]["b.mark"] {
					t.Errorf("reader %d got %v, %v", i, r.Items, r.Error)
				}
			}
		})
	}
	writing.Wait()
	close(done)
	reading.Wait()
	if got := s.ask("list").Total; got != 2+1+writers*loads {
		t.Errorf("%d entities are left", got)
	}
	s.ask("check")
}
