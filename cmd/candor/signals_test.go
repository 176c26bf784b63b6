//go:build unix

package main

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// blocked starts a command, and returns once it has begun to write to a pipe of which no more is read.
func blocked(t *testing.T, cmd *exec.Cmd) (rest io.Reader) {
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Kill() })
	_, err = out.Read(make([]byte, 1))
	check(t, err)
	return out
}

// endsAt sends a signal twice, as a closing terminal does, and returns the exit code: -1 if the command had to be killed.
func endsAt(cmd *exec.Cmd, signal os.Signal) int {
	defer time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Process.Signal(signal)
	time.Sleep(50 * time.Millisecond)
	_ = cmd.Process.Signal(signal)
	_ = cmd.Wait()
	return cmd.ProcessState.ExitCode()
}

// filesIn lists the files under some folders that hold anything.
func filesIn(dirs ...string) (files []string) {
	for _, dir := range dirs {
		_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
			if info, err := os.Stat(path); err == nil && !info.IsDir() && info.Size() > 0 {
				files = append(files, path)
			}
			return nil
		})
	}
	return files
}

func TestASignalEndsABlockedExportAndLeavesNoData(t *testing.T) {
	t.Parallel()
	s, rows := newShell(t), noise(10_000)
	s.write("a.csv", rows)
	s.ask("ingest", "a.csv")
	type export struct {
		from, format string
		signal       syscall.Signal
	}
	running, temp := map[export]*exec.Cmd{}, t.TempDir()
	for _, c := range []export{
		{"a", "csv", syscall.SIGTERM}, {"a", "jsonl", syscall.SIGINT}, {"a", "parquet", syscall.SIGQUIT},
		{"a", "arrow", syscall.SIGABRT}, {"a", "xlsx", syscall.SIGHUP}, {"-", "jsonl", syscall.SIGTERM},
	} {
		cmd := s.command("candor", "query", c.from, "--all", "--format", c.format)
		cmd.Stdin, cmd.Env = strings.NewReader(rows), append(cmd.Env, "TMPDIR="+temp)
		blocked(t, cmd)
		running[c] = cmd
	}
	places := []string{temp, filepath.Join(s.store, "tmp"), s.store + "-cache"}
	if len(filesIn(places...)) < len(running) {
		t.Fatalf("there is too little to leave behind: %v", filesIn(places...))
	}
	var ending sync.WaitGroup
	for c, cmd := range running {
		ending.Go(func() {
			if code := endsAt(cmd, c.signal); code != 130 {
				t.Errorf("%v ended with %d", c, code)
			}
		})
	}
	if ending.Wait(); len(filesIn(places...)) > 0 {
		t.Errorf("%v are left", filesIn(places...))
	}
}

func TestAHangUpLeavesNothingBesideTheOutput(t *testing.T) {
	t.Parallel()
	s, folder := newShell(t), t.TempDir()
	s.write("a.csv", noise(100_000))
	s.ask("ingest", "a.csv")
	cmd := s.command("candor", "query", "a", "--all", "--output", filepath.Join(folder, "a.xlsx"))
	check(t, cmd.Start())
	for waited := 0; waited < 10_000; waited++ {
		if begun, _ := os.ReadDir(folder); len(begun) > 0 {
			break
		}
		time.Sleep(time.Millisecond)
	}
	code := endsAt(cmd, syscall.SIGHUP)
	if left, _ := os.ReadDir(folder); len(left) > 0 || len(s.debris()) > 0 || code != 130 {
		t.Errorf("it ended with %d, and left %v and %v", code, left, s.debris())
	}
}

func TestAHangUpIsIgnoredUnderNohup(t *testing.T) {
	t.Parallel()
	s, rows := newShell(t), noise(10_000)
	s.write("a.csv", rows)
	s.ask("ingest", "a.csv")
	cmd := s.command("sh", "-c", "trap '' HUP; exec candor query a --all --format jsonl")
	out := blocked(t, cmd)
	check(t, cmd.Process.Signal(syscall.SIGHUP))
	time.Sleep(1500 * time.Millisecond) // longer than an interrupted command is given
	_, err := io.Copy(io.Discard, out)
	check(t, cmp.Or(err, cmd.Wait()))
}

func TestAServerWhoseAnswersAreUnreadEndsAtSIGTERM(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	cmd := s.command("candor", "mcp")
	in, err := cmd.StdinPipe()
	check(t, err)
	fmt.Fprintln(in, `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
	fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	for id := range 50 { // together, far more than a pipe holds
		fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%d,"method":"tools/list"}`+"\n", id+1)
	}
	_, err = io.CopyN(io.Discard, blocked(t, cmd), 50_000)
	check(t, err)
	time.Sleep(200 * time.Millisecond) // for the pipe to fill again
	if code := endsAt(cmd, syscall.SIGTERM); code != 130 && code != 0 {
		t.Errorf("it ended with %d", code)
	}
}
