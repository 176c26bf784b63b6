// Package usage keeps a store's log of calls: one JSON line for each, in a file
// for each day. It records what was asked about, and never a value.
package usage

import (
	"bufio"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/candor/candor/catalog"
)

// KeepDays is how many days of the log are kept.
const KeepDays = 90

const folder, fileLayout = "usage", "2006-01-02.jsonl"

// Call is one line of the log. Its JSON is a stored format.
type Call struct {
	Time     time.Time   `json:"time"`
	Tool     string      `json:"tool"`
	Role     string      `json:"role"`
	Client   string      `json:"client"`
	Entity   string      `json:"entity,omitempty"`
	Snapshot string      `json:"snapshot,omitempty"`
	Filter   []Condition `json:"filter,omitempty"`
	// FilterCount is the full count of conditions, if there are too many to list.
	FilterCount int `json:"filterCount,omitempty"`
	PageSize    int `json:"pageSize,omitempty"`
	// Returned and Total are absent if the call had no list to return.
	Returned   *int64       `json:"returned,omitempty"`
	Total      *int64       `json:"total,omitempty"`
	DurationMs float64      `json:"durationMs"`
	Error      catalog.Code `json:"error,omitempty"`
}

// Condition is a filter's condition without its value.
type Condition struct {
	Field    string `json:"field"`
	Operator string `json:"operator"`
}

// Append adds a call to the log of a store, if the store exists. A line is one
// appending write, so the lines of several processes never mix.
func Append(storeDir string, call Call) error {
	dir := filepath.Join(storeDir, folder)
	path := filepath.Join(dir, call.Time.UTC().Format(fileLayout))
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.Mkdir(dir, 0o700); errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		prune(dir, call.Time)
		f, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	}
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(f).Encode(call), f.Close())
}

func prune(dir string, now time.Time) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if day, err := time.Parse(fileLayout, entry.Name()); err == nil && day.Before(now.AddDate(0, 0, -KeepDays)) {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // tomorrow's first call tries again
		}
	}
}

// each reads the calls since a time, oldest first, and counts the lines that can't be read.
func each(storeDir string, since time.Time, yield func(Call)) (unreadable int, err error) {
	entries, err := os.ReadDir(filepath.Join(storeDir, folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	for _, entry := range entries {
		if day, err := time.Parse(fileLayout, entry.Name()); err != nil || day.AddDate(0, 0, 1).Before(since) {
			continue
		}
		f, err := os.Open(filepath.Join(storeDir, folder, entry.Name()))
		if err != nil {
			return 0, err
		}
		lines := bufio.NewScanner(f)
		for lines.Scan() {
			var call Call
			if json.Unmarshal(lines.Bytes(), &call) != nil {
				unreadable++
			} else if !call.Time.Before(since) {
				yield(call)
			}
		}
		if err := errors.Join(lines.Err(), f.Close()); err != nil {
			return 0, err
		}
	}
	return unreadable, nil
}
