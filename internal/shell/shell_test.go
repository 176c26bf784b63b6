package shell

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// awkwardWords are some that hints hold, and random ones made of what shells give a meaning.
func awkwardWords() []string {
	words := []string{"", "--", "--%", "@q.json", "a,b", "-a.b", "-a:b", "--sort=-a.b", "1kb", "007", "0x10", "1e3", "1.50", `C:\My Data\`, "s != 'x'", `{"a":"it's"}`}
	random, letters := rand.New(rand.NewPCG(1, 8)), []rune("ab1-.:=,/@%+ '\"`$\\!#&|;<>(){}‘’“”–é")
	for range 500 {
		word := make([]rune, 1+random.IntN(5))
		for i := range word {
			word[i] = letters[random.IntN(len(letters))]
		}
		words = append(words, string(word))
	}
	return words
}

// output runs a script, and skips the test if a program that it needs is not installed.
func output(t *testing.T, script string, shell ...string) string {
	t.Helper()
	for _, program := range []string{shell[0], "printf", "printenv"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	file := filepath.Join(t.TempDir(), "script.ps1")
	if err := os.WriteFile(file, []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command(shell[0], append(shell[1:], file)...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

var powerShell = []string{"pwsh", "-NoProfile", "-File"}

func TestARealShellReadsEachWordBack(t *testing.T) {
	if onWindows {
		t.Skip("its printf parses a command line by rules of its own")
	}
	for _, c := range []struct {
		shell []string
		quote func(string) string
	}{{[]string{"sh"}, posixWord}, {powerShell, powerShellWord}} {
		t.Run(c.shell[0], func(t *testing.T) {
			words, script := awkwardWords(), `printf '%s\n'`
			if c.shell[0] == "pwsh" { // it drops this word even in quotes
				words = slices.DeleteFunc(words, func(word string) bool { return word == "--%" })
			}
			for _, word := range words {
				script += " " + c.quote(word)
			}
			got := strings.Split(output(t, script, c.shell...), "\n")
			for i, word := range words {
				if got[i] != word {
					t.Fatalf("%s was read as %q, want %q", c.quote(word), got[i], word)
				}
			}
		})
	}
}

func TestPowerShellSetsAndUnsetsAVariable(t *testing.T) {
	const value = `C:\Users\O’Neil's $data`
	script := []string{powerShellSet("CANDOR_X", value), "$env:CANDOR_X -eq $null", "$env:CANDOR_X.Length", powerShellUnset("CANDOR_X"), "$env:CANDOR_X -eq $null"}
	if got := strings.Fields(output(t, strings.Join(script, "\n"), powerShell...)); !slices.Equal(got, []string{"False", "23", "True"}) {
		t.Errorf("got %q", got)
	}
}

func TestPowerShellWordsAreQuotedOnlyAtNeed(t *testing.T) {
	for word, want := range map[string]string{
		"--type": "--type", "-n": "-n", "zip=string": "zip=string", "C:/a.csv": "C:/a.csv", "s = 'x'": `"s = 'x'"`,
		"a,b": "'a,b'", "@q.json": "'@q.json'", "--": "'--'", `C:\a.csv`: `'C:\a.csv'`, "it's $5": "'it''s $5'", "’": "'’’'",
	} {
		if got := powerShellWord(word); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestWildcardsMatchAsOnWindows(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a1.csv", "B2.CSV", "c.txt", "q[1]/x.csv", "q1/y.csv"} {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for pattern, want := range map[string]string{
		"*.csv": "B2.CSV a1.csv", "?1.csv": "a1.csv", "q[1]/*": "q[1]/x.csv", "./Q*/*.csv": "q1/y.csv q[1]/x.csv", "q*/": "q1 q[1]",
		"*.json": "", "gone[1].csv": "gone[1].csv", "-": "-",
	} {
		if got := filepath.ToSlash(strings.Join(expand(pattern), " ")); got != want {
			t.Errorf("%s gave %q, want %q", pattern, got, want)
		}
	}
}
