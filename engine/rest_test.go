package engine

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAnEngineRestsOnlyWhenIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rests := make(chan struct{}, 9)
		w := idleWatch{after: time.Minute, rest: func() { rests <- struct{}{} }}
		expect := func(want int) {
			t.Helper()
			time.Sleep(time.Hour)
			if len(rests) != want {
				t.Fatalf("it rested %d times, not %d", len(rests), want)
			}
		}
		w.begin()
		w.end()
		w.begin()
		w.begin()
		w.end()
		expect(0)
		w.end()
		expect(1)
	})
}
