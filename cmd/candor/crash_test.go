//go:build unix

package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/cmd/internal/cli"
)

var kills = flag.Int("kills", 15, "how many writers to kill at random moments")

// dyingMain is main, with a way to go wrong: it takes DIE_OF (a signal's number)
// before step DIE_AT, and can write no file larger than FILE_LIMIT from step LIMIT_AT.
func dyingMain() {
	number := func(name string) int { n, _ := strconv.Atoi(os.Getenv(name)); return n }
	steps := 0
	before := func(string) {
		if limit := uint64(number("FILE_LIMIT")); limit > 0 && steps == number("LIMIT_AT") {
			_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: limit})
		}
		if steps > 0 && steps == number("DIE_AT") {
			_ = syscall.Kill(os.Getpid(), syscall.Signal(number("DIE_OF")))
			time.Sleep(200 * time.Millisecond) // for the signal to arrive
		}
		steps++
	}
	before("start")
	os.Exit(cli.Main(store.WithSteps(context.Background(), before)))
}

// change is a command, and the state of a store before and after it.
type change struct {
	name          string
	setUp         [][]string
	args          []string
	before, after string
}

var changes = []change{
	{"first ingest", nil, []string{"ingest", "v1/a.csv"}, "", "a[1]"},
	{"replacement", [][]string{{"ingest", "v1/a.csv"}}, []string{"ingest", "v2/a.csv"}, "a[1]", "a[2 1]"},
	{"many entities", [][]string{{"ingest", "v1/a.csv"}}, []string{"ingest", "v2/a.csv", "v2/b.csv"}, "a[1]", "a[2 1]b[3]"},
	{"append", [][]string{{"ingest", "v1/a.csv"}}, []string{"ingest", "v2/a.csv", "--append", "--key", "n"}, "a[1]", "a[2 1]"},
	{"drop", [][]string{{"ingest", "v1/a.csv", "v2/b.csv"}, {"ingest", "v2/a.csv"}}, []string{"drop", "a"}, "a[2 1]b[3]", "b[3]"},
	{"gc", [][]string{{"ingest", "v1/a.csv"}, {"ingest", "v2/a.csv"}, {"ingest", "v1/a.csv"}}, []string{"gc"}, "a[1 2 1]", "a[1]"},
}

// prepare returns a maker of stores that are ready for the change.
func (c change) prepare(t *testing.T) func() shell {
	model := newShell(t)
	model.write("v1/a.csv", "n\n1\n")
	model.write("v2/a.csv", "n\n1\n2\n")
	model.write("v2/b.csv", "m\n1\n2\n3\n")
	for _, args := range c.setUp {
		model.ask(args...)
	}
	if c.name == "gc" {
		model.config("retention: {keep: 1, grace: 0s}")
	}
	return func() shell {
		s := model
		if s.store = filepath.Join(t.TempDir(), "store"); c.setUp != nil {
			check(t, os.CopyFS(s.store, os.DirFS(model.store)))
		}
		return s
	}
}

// state checks every file of a store, and returns each entity's rows in each snapshot.
func (s shell) state() (state string) {
	s.t.Helper()
	st, err := store.At(s.store)
	check(s.t, err)
	report, err := st.Check(s.t.Context(), func(string) bool { return true })
	if check(s.t, err); len(report.Problems) > 0 {
		s.t.Fatal(report.Problems[0])
	}
	history, err := st.History()
	check(s.t, err)
	view, err := catalog.NewView(history, history.Generation, new(catalog.Config), "")
	check(s.t, err)
	for _, name := range view.Names() {
		var rows []int64
		for _, entry := range view.Snapshots(name) {
			snap, err := history.Manifest(entry)
			check(s.t, err)
			rows = append(rows, snap.Rows)
		}
		state += fmt.Sprint(name, fmt.Sprint(rows))
	}
	return state
}

// debris lists what a store holds beyond its snapshots.
func (s shell) debris() []string {
	st, err := store.At(s.store)
	check(s.t, err)
	history, err := st.History()
	check(s.t, err)
	staged, _ := filepath.Glob(filepath.Join(s.store, "tmp", "*"))
	next, _ := filepath.Glob(filepath.Join(s.store, "*.next"))
	snapshots, _ := filepath.Glob(filepath.Join(s.store, "snapshots", "*"))
	return slices.Concat(staged, next, slices.DeleteFunc(snapshots, func(dir string) bool { return history.Has(filepath.Base(dir)) }))
}

// survives checks a store whose writer died, and reports whether the change was made.
func (c change) survives(s shell) (made bool) {
	s.t.Helper()
	state := s.state()
	if state != c.before && state != c.after {
		s.t.Fatalf("%s left %q, which is neither %q nor %q", c.name, state, c.before, c.after)
	}
	if s.ask("gc"); len(s.debris()) > 0 {
		s.t.Fatalf("after %s, gc left %v", c.name, s.debris())
	}
	return state == c.after
}

func (s shell) dying(args []string, env ...string) (code int, stderr string) {
	var said strings.Builder
	cmd := s.command("candor-dying", args...)
	cmd.Env, cmd.Stderr = append(cmd.Env, env...), &said
	_ = cmd.Run() // the exit code tells
	return cmd.ProcessState.ExitCode(), said.String()
}

func TestAWriterMayBeKilledAtEveryStep(t *testing.T) {
	for _, c := range changes {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			fresh, outcomes := c.prepare(t), map[bool]int{}
			for step := 1; ; step++ {
				s := fresh()
				if code, said := s.dying(c.args, "DIE_OF=9", fmt.Sprint("DIE_AT=", step)); code != -1 {
					if code != 0 || s.state() != c.after || outcomes[false] == 0 || outcomes[true] == 0 {
						t.Fatalf("exit code %d after outcomes %v: %s", code, outcomes, said)
					}
					return
				}
				outcomes[c.survives(s)]++
			}
		})
	}
}

func TestAWriterMayBeKilledAtAnyMoment(t *testing.T) {
	random, outcomes := rand.New(rand.NewPCG(6, 1)), map[string]int{}
	for _, c := range changes {
		fresh, start := c.prepare(t), time.Now()
		fresh().ask(c.args...)
		for took, killed := time.Since(start), 0; killed < *kills/len(changes); {
			s := fresh()
			cmd := s.command("candor", c.args...)
			check(t, cmd.Start())
			time.Sleep(time.Duration(random.Float64() * float64(took)))
			_ = cmd.Process.Kill() // it may have finished
			if cmd.Wait() != nil {
				outcomes[map[bool]string{false: "old", true: "new"}[c.survives(s)]]++
				killed++
			}
		}
	}
	t.Log("the stores were left", outcomes)
}

func TestCtrlCCleansUp(t *testing.T) {
	c := changes[2]
	s := c.prepare(t)()
	if code, said := s.dying(c.args, "DIE_OF=2", "DIE_AT=1"); code != 130 || s.state() != c.before || len(s.debris()) > 0 {
		t.Errorf("exit code %d, leaving %q and %v: %s", code, s.state(), s.debris(), said)
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	c := changes[1]
	fresh := c.prepare(t)
	var big strings.Builder
	for i := range 200_000 {
		fmt.Fprintf(&big, "%d, x%d\n", i, rand.Int())
	}
	fresh().write("big/a.csv", "n,text\n"+big.String())
	fresh().write("plain/a.csv", "n,text\n"+strings.ReplaceAll(big.String(), " ", ""))
	for stage, try := range map[string]struct{ path, limit, from string }{
		"plain copy": {"big/a.csv", "100000", "0"}, "creating the data": {"v2/a.csv", "100", "0"}, "loading": {"plain/a.csv", "600000", "0"},
		"checkpoint": {"v2/a.csv", "20000", "0"}, "manifest": {"v2/a.csv", "100", "2"}, "catalog": {"v2/a.csv", "100", "6"},
	} {
		s := fresh()
		code, said := s.dying([]string{"ingest", try.path}, "FILE_LIMIT="+try.limit, "LIMIT_AT="+try.from)
		if code != 1 || !strings.Contains(said, "free space") || s.state() != c.before || s.ask("query", "a").Total != 1 {
			t.Errorf("%s: exit code %d, leaving %q: %s", stage, code, s.state(), said)
		}
		if s.ask(c.args...); !c.survives(s) {
			t.Errorf("%s: the retry did not load", stage)
		}
	}
}
