package catalog

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Config is candor.yaml.
type Config struct {
	Entities map[string]EntityConfig `yaml:"entities"`
	Limits   Limits                  `yaml:"limits"`
}

// EntityConfig is what the user says about one entity.
type EntityConfig struct {
	Description string   `yaml:"description"`
	Key         []string `yaml:"key"`
	// Operators, if not nil, are the only ones allowed on the entity's fields.
	Operators   []string               `yaml:"operators"`
	MaxPageSize int                    `yaml:"maxPageSize"`
	Fields      map[string]FieldConfig `yaml:"fields"`
}

// FieldConfig is what the user says about one field.
type FieldConfig struct {
	Description string `yaml:"description"`
}

// Limits bound what one request may cost.
type Limits struct {
	DefaultPageSize  int      `yaml:"defaultPageSize"`
	MaxPageSize      int      `yaml:"maxPageSize"`
	MaxResponseBytes int      `yaml:"maxResponseBytes"`
	QueryTimeout     Duration `yaml:"queryTimeout"`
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
			QueryTimeout: Duration(30 * time.Second), Memory: 2e9,
		},
	}
	dec := yaml.NewDecoder(bytes.NewReader(text))
	dec.KnownFields(true)
	if err := dec.Decode(c); err != nil && !errors.Is(err, io.EOF) {
		return nil, badConfig("%s", plainYAMLError(err))
	}
	if !errors.Is(dec.Decode(new(yaml.Node)), io.EOF) {
		return nil, badConfig("it holds more than one document; remove the --- between them")
	}
	return c, c.check()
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
	}
	for _, name := range slices.Sorted(maps.Keys(c.Entities)) {
		if c.Entities[name].MaxPageSize < 0 {
			return badConfig("entities.%s.maxPageSize must be at least 1", name)
		}
	}
	return nil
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
	return Errorf(BadConfig, "In candor.yaml, "+format+". Nothing is served until it is mended.", args...)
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
	return wrongShape.ReplaceAllString(text, "the value is of the wrong type for its key")
}
