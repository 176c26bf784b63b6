package catalog

import (
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
	"go.yaml.in/yaml/v3"
)

// Duration is a length of time, written as 30s, 24h or 7d.
type Duration time.Duration

var wholeDays = regexp.MustCompile(`^(\d{1,5})d$`)

// UnmarshalYAML reads Go's durations, and whole days.
func (d *Duration) UnmarshalYAML(node *yaml.Node) error {
	text := node.Value
	if match := wholeDays.FindStringSubmatch(text); match != nil {
		days, _ := strconv.Atoi(match[1])
		text = strconv.Itoa(days*24) + "h"
	}
	parsed, err := time.ParseDuration(text)
	if err != nil || parsed < 0 {
		return fmt.Errorf("line %d: write a length of time such as 30s, 24h or 7d", node.Line)
	}
	*d = Duration(parsed)
	return nil
}

// Size is a number of bytes, written as 512MB or 4GiB.
type Size uint64

// UnmarshalYAML reads decimal and binary units.
func (s *Size) UnmarshalYAML(node *yaml.Node) error {
	parsed, err := humanize.ParseBytes(node.Value)
	if err != nil {
		return fmt.Errorf("line %d: write a size such as 512MB or 4GB", node.Line)
	}
	*s = Size(parsed)
	return nil
}
