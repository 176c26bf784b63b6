package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/result"
)

// TestMain puts this binary on the PATH as candor, where it runs the real main. If CANDOR_TEST_BIN names a
// folder, the candor in that one is tested instead: a release's, or one that runs in an emulator.
func TestMain(m *testing.M) {
	testscript.Main(withBin{m}, map[string]func(){"candor": main, "candor-dying": dyingMain})
}

type withBin struct{ *testing.M }

func (m withBin) Run() int {
	if bin := os.Getenv("CANDOR_TEST_BIN"); bin != "" {
		if _, err := exec.LookPath(filepath.Join(bin, "candor")); err != nil {
			panic(err)
		}
		_ = os.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH")) // a valid name
	}
	return m.M.Run()
}

func TestStories(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			if err := keepDataIn(env, filepath.Join(env.WorkDir, "data")); err != nil {
				return err
			}
			env.Setenv("TZ", "Asia/Kathmandu") // nothing may depend on it
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "links" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			// Windows makes symbolic links only in developer mode, and Wine 8 makes none but says that it has.
			link := filepath.Join(t.TempDir(), "link")
			_ = os.Symlink("target", link)
			_, err := os.Readlink(link)
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits CODE COMMAND… runs a command that must fail with that code.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if failure, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); !ok || fmt.Sprint(failure.ExitCode()) != args[0] {
					ts.Fatalf("want exit code %s, got %v", args[0], failure)
				}
			},
		},
	})
}

// keepDataIn makes dir the data directory that the platform gives a story's commands.
func keepDataIn(env *testscript.Env, dir string) error {
	env.Setenv("XDG_DATA_HOME", dir)
	env.Setenv("LocalAppData", dir)
	if runtime.GOOS != "darwin" {
		return nil
	}
	home := filepath.Join(env.WorkDir, ".home")
	env.Setenv("HOME", home)
	library := filepath.Join(home, "Library")
	return errors.Join(os.MkdirAll(dir, 0o700), os.MkdirAll(library, 0o700), os.Symlink(dir, filepath.Join(library, "Application Support")))
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shell runs the binary on a store of its own.
type shell struct {
	t          *testing.T
	store, dir string
}

func newShell(t *testing.T) shell { return shell{t, filepath.Join(t.TempDir(), "store"), t.TempDir()} }

func (s shell) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), "CANDOR_STORE="+s.store, "CANDOR_CACHE="+s.store+"-cache", "TZ=Asia/Kathmandu")
	return cmd
}

// reply holds whatever keys an answer has.
type reply struct {
	Total, Rows   int64
	NextPageToken string
	Content       string
	Items, Fields []map[string]any
	Notices       []struct{ Code, Message string }
	Relationships []result.Relationship
	Freshness     []struct{ Entity, SnapshotID string }
	Entities      []struct {
		Name string
		Rows int64
	}
	RedactedFields []string
	Error          *catalog.Error
}

func (r reply) noticed(code string) bool {
	return slices.ContainsFunc(r.Notices, func(n struct{ Code, Message string }) bool { return n.Code == code })
}

// try runs a command with --format json, and decodes its answer or its error.
func (s shell) try(args ...string) (r reply) {
	s.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := s.command("candor", append(args, "--format", "json")...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if cmd.Run() != nil {
		stdout = stderr
	}
	if err := json.Unmarshal(stdout.Bytes(), &r); err != nil {
		s.t.Errorf("candor %q: %v: %s%s", args, err, &stdout, &stderr)
	}
	return r
}

func (s shell) ask(args ...string) reply {
	s.t.Helper()
	r := s.try(args...)
	if r.Error != nil {
		s.t.Fatalf("candor %q: %v", args, r.Error)
	}
	return r
}

func (s shell) write(name, text string) {
	check(s.t, os.MkdirAll(filepath.Dir(filepath.Join(s.dir, name)), 0o700))
	check(s.t, os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600))
}

func (s shell) config(text string) {
	check(s.t, os.MkdirAll(s.store, 0o700))
	check(s.t, os.WriteFile(filepath.Join(s.store, "candor.yaml"), []byte(text), 0o600))
}

// server is candor mcp, behind a real client.
type server struct {
	t *testing.T
	*sdk.ClientSession
}

func (s shell) serve(args ...string) server {
	cmd := s.command("candor", append([]string{"mcp"}, args...)...)
	cmd.Stderr = s.t.Output()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(s.t.Context(), &sdk.CommandTransport{Command: cmd}, nil)
	check(s.t, err)
	s.t.Cleanup(func() { check(s.t, session.Close()) })
	return server{s.t, session}
}

func (s server) text(tool, request string) string {
	answer, err := s.CallTool(s.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(request)})
	if err != nil {
		return err.Error()
	}
	text, _ := answer.Content[0].(*sdk.TextContent)
	return text.Text
}

func (s server) call(tool, request string) (r reply) {
	s.t.Helper()
	if text := s.text(tool, request); json.Unmarshal([]byte(text), &r) != nil {
		s.t.Errorf("%s %s: %s", tool, request, text)
	}
	return r
}

// holds reports whether an item has the wanted values, floats to 9 digits.
func holds(item, want map[string]any) bool {
	for name, value := range want {
		got, present := item[name]
		x, isNumber := got.(float64)
		y, wantsNumber := value.(float64)
		if !present || !reflect.DeepEqual(got, value) && (!isNumber || !wantsNumber || math.Abs(x-y) > 1e-9*math.Abs(y)) {
			return false
		}
	}
	return true
}

func readJSON[T any](t *testing.T, path string) (value T) {
	text, err := os.ReadFile(path)
	check(t, err)
	check(t, json.Unmarshal(text, &value))
	return value
}
