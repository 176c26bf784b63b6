package catalog

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/candor/candor/internal/message"
)

// Config is candor.yaml.
type Config struct {
	Entities map[string]EntityConfig `yaml:"entities"`
	Roles    map[string]Role         `yaml:"roles"`
	// Views are named results that last.
	Views     map[string]Request `yaml:"views"`
	Questions []Question         `yaml:"questions"`
	Calendar  Calendar           `yaml:"calendar"`
	Limits    Limits             `yaml:"limits"`
	Retention Retention          `yaml:"retention"`

	hasDefinitions bool
}

// EntityConfig is what the user says about one entity.
type EntityConfig struct {
	Description string   `yaml:"description"`
	Key         []string `yaml:"key"`
	// TimeField dates each row, and MaxAge is the age past which a snapshot is stale.
	TimeField string   `yaml:"timeField"`
	MaxAge    Duration `yaml:"maxAge"`
	// Operators, if not nil, are the only ones allowed on the entity's fields.
	Operators     []string                      `yaml:"operators"`
	MaxPageSize   int                           `yaml:"maxPageSize"`
	Fields        map[string]FieldConfig        `yaml:"fields"`
	Relationships map[string]RelationshipConfig `yaml:"relationships"`
	// Expect lists the findings that are as they should be.
	Expect []NoticeCode `yaml:"expect"`
	// Exclude is a formula that is true of the rows to leave out of every answer.
	Exclude  Formula                     `yaml:"exclude"`
	Filters  map[string]DefinitionConfig `yaml:"filters"`
	Measures map[string]DefinitionConfig `yaml:"measures"`
	Caveats  []Caveat                    `yaml:"caveats"`
}

// FieldConfig is what the user says about one field.
type FieldConfig struct {
	Description string `yaml:"description"`
	// Sensitivity overrides what ingest found.
	Sensitivity Sensitivity `yaml:"sensitivity"`
	// Name is what the field is called. Its stored name keeps working.
	Name string `yaml:"name"`
	// Formula defines a field that is not stored.
	Formula   Formula `yaml:"formula"`
	Unit      string  `yaml:"unit"`
	UnitField string  `yaml:"unitField"`

	// The rest are pointers so that a FieldConfig can be compared.

	// Expect lists the findings that are as they should be.
	Expect   *[]NoticeCode `yaml:"expect"`
	Additive *Additive     `yaml:"additive"`
	// Nulls lists the values that stand for none.
	Nulls  *Texts    `yaml:"nulls"`
	Recode *Recoding `yaml:"recode"`
}

// RelationshipConfig declares that each row has at most one partner in another entity.
type RelationshipConfig struct {
	To string `yaml:"to"`
	// Keys maps the entity's own fields to those of To.
	Keys map[string]string `yaml:"keys"`
	// Inverse names the way back, if there is to be one.
	Inverse string `yaml:"inverse"`
}

// Retention says which superseded snapshots to keep.
type Retention struct {
	// Keep counts an entity's snapshots, the current one included.
	Keep int `yaml:"keep"`
	// Grace is the least time that a snapshot lasts once superseded.
	Grace Duration `yaml:"grace"`
}

// Limits bound what one request may cost.
type Limits struct {
	DefaultPageSize  int      `yaml:"defaultPageSize"`
	MaxPageSize      int      `yaml:"maxPageSize"`
	MaxResponseBytes int      `yaml:"maxResponseBytes"`
	QueryTimeout     Duration `yaml:"queryTimeout"`
	// SearchTime bounds the scans of one search. With 0s it reads only profiles.
	SearchTime Duration `yaml:"searchTime"`
	// Memory bounds DuckDB's working memory in each process.
	Memory Size `yaml:"memory"`
}

const (
	// minResponseBytes leaves room for an envelope and a small row.
	minResponseBytes = 1000
	minMemory        = 16e6
)

// ParseConfig reads the text of a candor.yaml. Empty text gives the defaults.
func ParseConfig(text []byte) (*Config, error) {
	c := &Config{
		Limits: Limits{
			DefaultPageSize: 20, MaxPageSize: 500, MaxResponseBytes: 32000,
			QueryTimeout: Duration(30 * time.Second), SearchTime: Duration(2 * time.Second), Memory: 2e9,
		},
		Retention: Retention{Keep: 5, Grace: Duration(time.Hour)},
	}
	var tree yaml.Node
	if err := yaml.Unmarshal(text, &tree); err != nil {
		return nil, badConfig("%s", plainYAMLError(err))
	}
	if err := checkKeys(&tree); err != nil {
		return nil, err
	}
	dec := yaml.NewDecoder(bytes.NewReader(text))
	dec.KnownFields(true)
	if err := dec.Decode(c); err != nil && !errors.Is(err, io.EOF) {
		return nil, badConfig("%s", plainYAMLError(err))
	}
	if !errors.Is(dec.Decode(new(yaml.Node)), io.EOF) {
		return nil, badConfig("it holds more than one document").Fix("remove the --- between them")
	}
	for _, root := range tree.Content {
		if err := checkBlanks(root, ""); err != nil {
			return nil, err
		}
	}
	if err := c.check(); err != nil {
		return c, err
	}
	for _, e := range c.Entities {
		c.hasDefinitions = c.hasDefinitions || e.definitions() != nil
	}
	return c, nil
}

func (c *Config) check() error {
	switch l := c.Limits; {
	case l.DefaultPageSize < 1 || l.MaxPageSize < 1:
		return badConfig("limits.defaultPageSize and limits.maxPageSize must be at least 1")
	case l.MaxResponseBytes < minResponseBytes:
		return badConfig("limits.maxResponseBytes must be at least %d", minResponseBytes)
	case l.QueryTimeout <= 0:
		return badConfig("limits.queryTimeout must be longer than 0s")
	case l.Memory < minMemory:
		return badConfig("limits.memory must be at least 16MB")
	case c.Retention.Keep < 1:
		return badConfig("retention.keep must be at least 1")
	}
	for _, name := range slices.Sorted(maps.Keys(c.Entities)) {
		if err := c.Entities[name].check("entities." + name); err != nil {
			return err
		}
	}
	return c.checkRequests()
}

func (e EntityConfig) check(at string) error {
	if e.MaxPageSize < 0 {
		return badConfig("%s.maxPageSize must be at least 1", at)
	}
	for _, name := range slices.Sorted(maps.Keys(e.Fields)) {
		if s := e.Fields[name].Sensitivity; !slices.Contains([]Sensitivity{"", Public, Sensitive, Secret}, s) {
			return badConfig("%s.fields.%s.sensitivity must be public, sensitive or secret", at, name)
		}
		if expect := e.Fields[name].Expect; expect != nil {
			if err := checkExpected(at+".fields."+name, *expect); err != nil {
				return err
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.Relationships)) {
		if r := e.Relationships[name]; r.To == "" || len(r.Keys) == 0 {
			return badConfig("%s.relationships.%s needs to and keys, as in {to: customers, keys: {customerId: id}}", at, name)
		}
	}
	return cmp.Or(checkExpected(at, e.Expect), e.checkMeaning(at))
}

// Entity returns what is configured for an entity.
func (c *Config) Entity(name string) EntityConfig {
	entity, _ := setting(c.Entities, name)
	return entity
}

// setting finds a name among the user's keys: exactly, else ignoring case.
func setting[T any](settings map[string]T, name string) (found T, ok bool) {
	if found, ok = settings[name]; ok {
		return found, true
	}
	best := ""
	for key, value := range settings {
		if strings.EqualFold(key, name) && (!ok || key < best) {
			best, found, ok = key, value, true
		}
	}
	return found, ok
}

func badConfig(format string, args ...any) *Error {
	err := Errorf(BadConfig, "In candor.yaml, "+format, args...)
	err.Parts.Note = message.Phrasef("Nothing is served until it is mended")
	err.Message = err.Parts.String()
	return err
}

var (
	unknownKey = regexp.MustCompile(`field (.+) not found in type \S+`)
	wrongShape = regexp.MustCompile(`cannot unmarshal .*`)
)

// plainYAMLError drops the Go type names, and any value, from the library's message.
func plainYAMLError(err error) string {
	text := strings.TrimPrefix(err.Error(), "yaml: ")
	if typeErr, ok := errors.AsType[*yaml.TypeError](err); ok {
		text = typeErr.Errors[0]
	}
	text = unknownKey.ReplaceAllString(text, `the key "$1" is unknown; correct or remove it`)
	if strings.Contains(text, "did not find expected ',' or") {
		text += "; inside { } or [ ], put quotes around text that has any of , ? : [ ]"
	}
	return wrongShape.ReplaceAllString(text, "the value is of the wrong type for its key")
}
