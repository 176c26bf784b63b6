//go:build linux

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/candor/candor/cmd/internal/bench/tpch"
)

// watched is a process whose peak memory is known. (The kernel's own account of
// that, given at exit, includes the memory of the process that started it.)
type watched struct {
	*exec.Cmd
}

var highWater = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

func (w watched) peak() (bytes int64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", w.Process.Pid)) // gone once it has ended
	if found := highWater.FindSubmatch(status); found != nil {
		return must(strconv.ParseInt(string(found[1]), 10, 64)) << 10
	}
	return 0
}

// run runs a candor command, and returns its output and its peak memory, as last seen.
func (b *bench) run(store string, args ...string) (out []byte, peak int64) {
	var stdout, stderr bytes.Buffer
	cmd := watched{exec.Command(b.candor, append(args, "--store", b.path(store))...)}
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	check(cmd.Start())
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for tick := time.Tick(10 * time.Millisecond); ; {
		select {
		case <-tick:
			peak = max(peak, cmd.peak())
		case err := <-done:
			if err != nil {
				log.Panicf("candor %v: %v: %s", args, err, &stderr)
			}
			return stdout.Bytes(), peak
		}
	}
}

// server is candor mcp. Its client is the plainest that will do, so that the time is the server's.
type server struct {
	watched
	in  io.WriteCloser
	out *bufio.Reader
}

func (b *bench) serve(store string) *server {
	s := &server{watched: watched{exec.Command(b.candor, "mcp", "--role", "owner", "--store", b.path(store))}}
	s.in, s.out, s.Stderr = must(s.StdinPipe()), bufio.NewReaderSize(must(s.StdoutPipe()), 1<<20), os.Stderr
	check(s.Start())
	s.send("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	must(fmt.Fprintln(s.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`))
	return s
}

func (s *server) send(method, params string) []byte {
	var line bytes.Buffer
	check(json.Compact(&line, fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, time.Now().UnixMicro(), method, params)))
	must(s.in.Write(append(line.Bytes(), '\n')))
	return must(s.out.ReadBytes('\n'))
}

// reply is a line from the server, to be decoded once the clock has stopped.
type reply []byte

func (s *server) call(tool, request string) reply {
	return s.send("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, request))
}

type page struct {
	Total, Rows int64
	Items       []map[string]json.RawMessage
	Notices     []json.RawMessage
}

func (r reply) page() page {
	var message struct {
		Result struct{ StructuredContent *page }
	}
	if check(json.Unmarshal(r, &message)); message.Result.StructuredContent == nil {
		log.Panicf("the server said %s", r)
	}
	return *message.Result.StructuredContent
}

var tokenKey = regexp.MustCompile(`"nextPageToken":"([\w-]+)"`)

func (r reply) token() string {
	return string(tokenKey.FindSubmatch(r)[1])
}

func (s *server) stop() (peak int64) {
	peak = s.peak()
	check(s.in.Close())
	check(s.Wait())
	return peak
}

// query runs SQL, and reads its whole result.
func (b *bench) query(format string, args ...any) (all [][]any) {
	rows := must(b.db.Query(fmt.Sprintf(format, args...)))
	defer rows.Close()
	for width := len(must(rows.Columns())); rows.Next(); {
		row, targets := make([]any, width), make([]any, width)
		for i := range row {
			targets[i] = &row[i]
		}
		check(rows.Scan(targets...))
		all = append(all, row)
	}
	check(rows.Err())
	return all
}

func text(cell any) string {
	if t, ok := cell.(time.Time); ok {
		return t.Format(time.DateOnly)
	}
	if cell == nil {
		return ""
	}
	return fmt.Sprint(cell)
}

func agree(what string, ours, theirs []string) {
	if !slices.EqualFunc(ours, theirs, tpch.Alike) || len(ours) == 0 {
		log.Panicf("%s: Candor has %.500s and the SQL %.500s", what, fmt.Sprint(ours), fmt.Sprint(theirs))
	}
}

// race gives some sides turns, and returns their median times. After each turn, verify compares their answers.
func race(turns int, verify func(), sides ...func(turn int)) []time.Duration {
	times := make([][]time.Duration, len(sides))
	for turn := range turns {
		for i := range sides {
			side, start := (i+turn)%len(sides), time.Now() // none always goes first
			sides[side](turn)
			times[side] = append(times[side], time.Since(start))
		}
		verify()
	}
	medians := make([]time.Duration, len(sides))
	for i, all := range times {
		slices.Sort(all)
		medians[i] = all[turns/2]
	}
	return medians
}

func report(work string, ours, theirs time.Duration, target string, peak int64) (ratio float64) {
	ratio = float64(ours) / float64(theirs)
	fmt.Printf("| %s | %s | %s | %.3g | %s | %s |\n", work, brief(ours), brief(theirs), ratio, target, megabytes(peak))
	return ratio
}

func brief(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
}

func megabytes(bytes int64) string {
	if bytes == 0 {
		return ""
	}
	return fmt.Sprint(bytes/1e6, " MB")
}
