package classify

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// secretShapes occur by no accident, so one is enough. Each starts with literal text, but for any \b or ^.
var secretShapes = []string{
	`-----BEGIN [A-Z ]*PRIVATE KEY`,
	`\bAKIA[0-9A-Z]{16}\b`,
	`\bASIA[0-9A-Z]{16}\b`,
	`\bgh[pousr]_[0-9A-Za-z]{30}`,
	`\bgithub_pat_\w{20}`,
	`\bsk_(live|test)_[0-9A-Za-z]{10}`,
	`\brk_(live|test)_[0-9A-Za-z]{10}`,
	`\bsk-[\w-]{20}`,
	`\bxox[abprs]-[\w-]{10}`,
	`\bAIza[\w-]{35}`,
	`\beyJ[\w-]{8,}\.eyJ[\w-]{4,}\.`,
	`^\$(2[aby]|argon2\w*|scrypt|[156])\$\S{20}`,
	`://[^\s/:@]+:[^\s/@]+@`,
}

// secretShape is a pattern behind two quicker tests. Package regexp skips ahead only to a literal
// prefix, which \b hides, and without that it reads text a hundred times slower.
type secretShape struct {
	prefix       string
	loose, exact *regexp.Regexp
}

var compiledShapes = sync.OnceValue(func() (shapes []secretShape) {
	for _, pattern := range secretShapes {
		loose := regexp.MustCompile(strings.TrimPrefix(pattern, `\b`))
		prefix, _ := loose.LiteralPrefix()
		shapes = append(shapes, secretShape{prefix, loose, regexp.MustCompile(pattern)})
	}
	return shapes
})

func holdsSecret(text string) bool {
	return slices.ContainsFunc(compiledShapes(), func(s secretShape) bool {
		return strings.Contains(text, s.prefix) && s.loose.MatchString(text) && s.exact.MatchString(text)
	})
}
