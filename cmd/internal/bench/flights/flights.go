// Package flights holds the benchmark's data of an everyday size, and its questions.
package flights

import (
	"database/sql"
	"embed"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// Rows is the number of flights in nycflights13.
const Rows = 336_776

// Tables are those that [Generate] makes.
var Tables = []string{"airlines", "airports", "planes", "weather", "flights"}

var (
	// Config is the candor.yaml of the tables.
	//go:embed candor.yaml
	Config string
	//go:embed generate.sql
	generator string
	//go:embed *.txt
	lists embed.FS
)

// Generate makes the tables in an empty database, the same each time.
func Generate(db *sql.DB, rows int) error {
	_, err := db.Exec(fmt.Sprintf("SET VARIABLE n = %d; %s", rows, generator))
	return err
}

// Question is a request and its SQL. In both, $N stands for a number that changes with each turn.
type Question struct {
	About, Request string
	// SQL yields the first items, under their names. CountSQL, if it is given, yields the total.
	SQL, CountSQL string
}

// Questions reads a list, everyday or staged. It has a paragraph for each question, and a line for each part.
func Questions(list string) (questions []Question, err error) {
	text, err := lists.ReadFile(list + ".txt")
	if err != nil {
		return nil, err
	}
	for paragraph := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
		lines := append(strings.Split(paragraph, "\n"), "")
		questions = append(questions, Question{lines[0], lines[1], lines[2], lines[3]})
	}
	return questions, nil
}

// Tool names the one that takes the request.
func (q Question) Tool() string {
	var request struct{ Measures json.RawMessage }
	if json.Unmarshal([]byte(q.Request), &request) == nil && request.Measures != nil {
		return "aggregate_entity"
	}
	return "query_entity"
}

// OnTurn fills in $N.
func OnTurn(text string, turn int) string {
	return strings.ReplaceAll(text, "$N", strconv.Itoa(100+turn))
}
