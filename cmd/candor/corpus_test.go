package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
)

// corpus lists files of public data that is not part of the project. See CONTRIBUTING.md.
func corpus(t *testing.T, pattern string) []string {
	dir := os.Getenv("CANDOR_CORPUS")
	if dir == "" {
		t.Skip("CANDOR_CORPUS is not set")
	}
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s in %s", pattern, dir)
	}
	return paths
}

func (s shell) links(entities ...string) (links []string) {
	for _, entity := range entities {
		for _, r := range s.ask("describe", entity).Relationships {
			for own, theirs := range r.Keys {
				if r.Kind == "toOne" {
					links = append(links, fmt.Sprintf("%s.%s>%s.%s", entity, own, r.To, theirs))
				}
			}
		}
	}
	slices.Sort(links)
	return links
}

func TestFlightsQuestions(t *testing.T) {
	s := newShell(t)
	s.ask(slices.Concat([]string{"ingest"}, corpus(t, "nycflights13/*.csv"), corpus(t, "nycflights13/*.parquet"))...)
	if got := s.links("flights", "planes", "weather", "airports", "airlines"); fmt.Sprint(got) != "[flights.carrier>airlines.carrier flights.tailnum>planes.tailnum]" {
		t.Errorf("inferred %v", got)
	}
	s.answers("nycflights13")
}

func TestChinookQuestions(t *testing.T) {
	s := newShell(t)
	s.ask(append([]string{"ingest"}, corpus(t, "chinook/*.csv")...)...)
	s.answers("chinook")
}

// configure gives the store the configuration that a folder of the corpus holds.
func (s shell) configure(folder string) {
	config, err := os.ReadFile(corpus(s.t, folder+"/candor.yaml")[0])
	check(s.t, err)
	s.config(string(config))
}

// answers asks the questions of a folder of the corpus, under its configuration.
func (s shell) answers(folder string) {
	s.configure(folder)
	server, asked := s.serve(), 0
	for _, q := range readJSON[[]struct {
		Question, Tool string
		Request        json.RawMessage
		Total          int64
		Notices        []string
		Items          []map[string]any
	}](s.t, corpus(s.t, folder+"/questions.json")[0]) {
		asked++
		r := server.call(q.Tool, string(q.Request))
		if r.Total != q.Total || !slices.EqualFunc(r.Items, q.Items, holds) || slices.ContainsFunc(q.Notices, func(code string) bool { return !r.noticed(code) }) {
			s.t.Errorf("%s: got %+v", q.Question, r)
		}
		s.t.Log(q.Question, r.Notices)
	}
	if asked == 0 {
		s.t.Error("no question was asked")
	}
}

func TestChinookRelationshipsAreInferred(t *testing.T) {
	s := newShell(t)
	var entities []string
	for _, path := range corpus(t, "chinook/*.csv") { // each in a commit of its own
		entities = append(entities, s.ask("ingest", path).Entities[0].Name)
	}
	want := strings.Fields(`Album.ArtistId>Artist.ArtistId Invoice.CustomerId>Customer.CustomerId InvoiceLine.InvoiceId>Invoice.InvoiceId
		InvoiceLine.TrackId>Track.TrackId PlaylistTrack.PlaylistId>Playlist.PlaylistId PlaylistTrack.TrackId>Track.TrackId
		Track.AlbumId>Album.AlbumId Track.GenreId>Genre.GenreId Track.MediaTypeId>MediaType.MediaTypeId`)
	if got := s.links(entities...); !slices.Equal(got, want) {
		t.Errorf("inferred %v", got)
	}
	if got := s.ask("describe", "Employee").RedactedFields; fmt.Sprint(got) != "[BirthDate Address Phone Fax Email]" {
		t.Errorf("withheld %v", got)
	}
}

func readCSV(t *testing.T, path string, separator rune) [][]string {
	f, err := os.Open(path)
	check(t, err)
	defer f.Close()
	r := csv.NewReader(f)
	r.Comma = separator
	records, err := r.ReadAll()
	check(t, err)
	return records[1:]
}

func TestParquetTestingFiles(t *testing.T) {
	list := corpus(t, "parquet-testing/rows.tsv")[0]
	for _, file := range readCSV(t, list, '\t') {
		t.Run(file[0], func(t *testing.T) {
			t.Parallel()
			s, path := newShell(t), filepath.Join(filepath.Dir(list), file[0])
			if r := s.try("ingest", path, "--as", "t"); file[1] == "unsupported" || r.Error != nil {
				if file[1] != "unsupported" || r.Error == nil || r.Error.Code != catalog.BadInput {
					t.Errorf("got %v, want %s", r.Error, file[1])
				}
				return
			}
			s.config("limits: {maxResponseBytes: 200000}")
			d := s.ask("describe", "t", "--role", "owner")
			if q := s.ask("query", "t"); fmt.Sprint(d.Rows) != file[1] || q.Total != d.Rows || len(q.Items) == 0 && d.Rows > 0 {
				t.Errorf("%d rows described and %d queried, want %s", d.Rows, q.Total, file[1])
			}
			expected := strings.TrimSuffix(path, ".parquet") + "_expect.csv"
			if _, err := os.Stat(expected); err != nil {
				return
			}
			check(t, s.command("candor", "query", "t", "--all", "--raw", "--role", "owner", "--output", "t.csv").Run())
			if !slices.EqualFunc(readCSV(t, filepath.Join(s.dir, "t.csv"), ','), readCSV(t, expected, ','), slices.Equal) {
				t.Error("the values differ from those expected")
			}
		})
	}
}

func TestCSVSpectrum(t *testing.T) {
	s := newShell(t)
	for _, path := range corpus(t, "csv-spectrum/csvs/*.csv") {
		name := s.ask("ingest", path).Entities[0].Name
		got, want := s.all(name), readJSON[[]map[string]any](t, corpus(t, "csv-spectrum/json/"+name+".json")[0])
		if fmt.Sprint(got) != fmt.Sprint(want) { // its numbers are strings, and print alike
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestPublishedFiles(t *testing.T) {
	s := newShell(t)
	district := corpus(t, "de-district-area/*.csv")[0]
	if r := s.try("ingest", district); r.Error == nil || !strings.Contains(r.Error.Message, "--encoding windows-1252") {
		t.Errorf("got %v", r.Error)
	}
	for _, c := range []struct {
		args  []string
		rows  int
		first map[string]any
	}{
		{corpus(t, "worldbank-population/*.csv"), 264, map[string]any{"1960": 54211.0, "2017": nil}},
		{corpus(t, "penguins-raw/*.csv"), 344, map[string]any{"Culmen Length (mm)": 39.1, "Delta 15 N (o/oo)": nil}},
		{[]string{district, "--encoding", "windows-1252"}, 526, map[string]any{"column_1": "2015-12-31", "qkm": 357385.71}},
		{[]string{district, "--encoding", "latin1", "--skip-lines", "6", "--no-header", "--skip-footer", "22"}, 526, map[string]any{"column_4": 357385.71}},
	} {
		s.ask(append([]string{"ingest", "--as", "t"}, c.args...)...)
		if items := s.all("t"); len(items) != c.rows || !holds(items[0], c.first) {
			t.Errorf("%v: %d rows, the first %v", c.args, len(items), items[0])
		}
	}
}
