package tabular

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/lazy"
	"github.com/candor/candor/internal/message"
)

// survey is where a file that is one object could have its rows.
type survey struct {
	sets []recordSet
	// strangers are the paths to members that are no usual part of an envelope.
	strangers []string
	geoJSON   bool
}

// recordSet is an array of objects, or an object whose members are objects that are alike.
type recordSet struct {
	path string
	// sure means that it is an array, or that its keys look like ids.
	sure bool
}

// A survey looks this deep, and at this many members of an object.
const surveyDepth, surveyMembers = 4, 100

var (
	// envelopeKey names what an API says about its rows.
	envelopeKey = lazy.Regexp(`^(?i)[_@$]*(meta(_?data)?|links?|pag(es?|ing|ination)(_?(size|count|info|number|token))?|per_?page|(total|row|result|record)s?_?(count|pages|results|rows|size|items|records)?|` +
		`count|size|limit|offset|start|(next|prev|previous)(_?(page|link|cursor|token|url|page_?token))?|cursor|has_?more|incomplete_results|done|ok|success|status(_?code)?|message|errors?|warnings|` +
		`object|kind|etag|url|schema|(api_?)?version|odata\..*|took|timed_out|shards|max_score|request_?id|generated(_?at)?)$`)
	rowsKey = lazy.Regexp(`^(?i)(data|results?|items|records|rows|value|features|hits|entries)$`)
)

// survey returns nil unless the part is one valid object.
func (p *pass) survey() *survey {
	source, err := openText(p.ctx, p.part, p.opts.Encoding, func(int64) {})
	if err != nil {
		return nil
	}
	defer source.Close()
	s, found := newStream(source), new(survey)
	if open, _ := s.token(); open != json.Delim('{') {
		return nil
	}
	if _, err := found.object(s, "", 0); err != nil || s.More() {
		return nil
	}
	return found
}

// object surveys the rest of an object, and returns its first keys.
func (v *survey) object(s stream, prefix string, depth int) (keys []string, err error) {
	sets, strangers := len(v.sets), len(v.strangers)
	// users counts, for each key of the members, how many of them have it.
	users, objects := map[string]int{}, 0
	err = s.each(json.Delim('{'), func(key string) error {
		open, err := s.token()
		if err != nil {
			return err
		}
		if len(keys) == surveyMembers {
			return s.skip(open)
		}
		keys = append(keys, key)
		setsBefore, strangersBefore := len(v.sets), len(v.strangers)
		switch {
		case open == json.Delim('{') && depth < surveyDepth:
			var inner []string
			inner, err = v.object(s, prefix+key+".", depth+1)
			for _, name := range inner {
				users[name]++
			}
			objects++
		case open == json.Delim('['):
			err = v.array(s, prefix+key, rowsKey().MatchString(key))
		default:
			v.geoJSON = v.geoJSON || depth == 0 && key == "type" && open == "FeatureCollection"
			err = s.skip(open)
		}
		if envelopeKey().MatchString(key) && !rowsKey().MatchString(key) && (open != json.Delim('[') || !listsRows().MatchString(key)) {
			v.sets, v.strangers = v.sets[:setsBefore], v.strangers[:strangersBefore]
		} else if len(v.sets) == setsBefore {
			v.strangers = append(v.strangers[:strangersBefore], prefix+key)
		}
		return err
	})
	if objects > 1 && objects == len(keys) && alike(users, objects) {
		named := slices.ContainsFunc(keys, func(key string) bool { return !strings.ContainsAny(key, "0123456789") })
		set := recordSet{path: strings.TrimSuffix(prefix, "."), sure: !named}
		if depth == 0 {
			set.path = wholeFile
		}
		v.sets, v.strangers = append(v.sets[:sets], set), v.strangers[:strangers]
	}
	return keys, err
}

// listsRows matches the names in an envelope that, when they hold an array of objects, may well be the rows.
var listsRows = lazy.Regexp(`^(?i)(pages|totals|record|row|message|object|status|url)$`)

// alike reports whether most of some objects share a key, and are not columns with numbered rows.
func alike(users map[string]int, objects int) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(users)), func(key string) bool {
		return 2*users[key] > objects && strings.Trim(key, "0123456789") != ""
	})
}

// array surveys the rest of an array. If it is empty, only its name can say that it is for rows.
func (v *survey) array(s stream, path string, namedForRows bool) error {
	elements, objects := 0, 0
	err := s.each(json.Delim('['), func(string) error {
		text, _, err := s.value()
		if elements++; err == nil && text[0] == '{' {
			objects++
		}
		return err
	})
	if 2*objects > elements || elements == 0 && namedForRows {
		v.sets = append(v.sets, recordSet{path, true})
	}
	return err
}

// choose returns the path to the rows, if there is no doubt of it.
func (v *survey) choose() string {
	switch {
	case v.geoJSON && slices.Contains(v.sets, recordSet{"features", true}):
		return "features"
	case len(v.sets) == 1 && v.sets[0].sure && len(v.strangers) == 0:
		return v.sets[0].path
	}
	return ""
}

func (v *survey) flags() string {
	var flags []string
	for _, set := range v.sets[:min(len(v.sets), catalog.ListLimit)] {
		flags = append(flags, recordsFlag(set.path))
	}
	return strings.Join(flags, " or ")
}

var namedAsLines = lazy.Regexp(`(?i)\.(jsonl|ndjson)(\.\w+)?$`)

// findRecords settles the path to the rows, from the first part. Without one, each value in the file is a row.
func (p *pass) findRecords() error {
	if p.index > 0 || p.rereading {
		return nil
	}
	if p.records = p.opts.Records; p.records != "" || p.opts.Format == datasets.JSONLines || namedAsLines().MatchString(p.part.Path) {
		return nil
	}
	found := p.survey()
	if found == nil || len(found.sets) == 0 {
		return nil
	}
	if p.records = found.choose(); p.records != "" {
		where := "the records in " + catalog.Quote(p.records)
		if p.records == wholeFile {
			where = "its members"
		}
		p.notify(catalog.Notice{
			Code: catalog.Assumed, Kind: assumed.RecordsChosen, Flag: "--records",
			Message: message.Fact("The file is one object, and %s were taken as the rows, with nothing else", where).
				Fix("if that is wrong, load again with --records PATH, or as one row with --input-format jsonl").String(),
		})
		return nil
	}
	if len(p.Parts) > 1 {
		p.notify(catalog.Notice{
			Code: catalog.Assumed, Kind: assumed.SingleObject, Flag: "--records",
			Message: message.Fact("Each file that is one object loaded as one row").
				Fix("if a member holds the rows, load again with --records PATH").String(),
		})
		return nil
	}
	return catalog.Errorf(catalog.BadInput, "%s is one object, which may be a row or may hold the rows", catalog.Quote(p.part.Label)).
		Fix("give %s, or load it as one row with --input-format jsonl", found.flags())
}
