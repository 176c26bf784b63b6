package cli

import (
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/message"
	"github.com/candor/candor/internal/render"
)

func TestAFailureSaysWhereItIs(t *testing.T) {
	for _, c := range []struct {
		path     string
		position int
		raw      bool
		want     string
	}{
		{path: "filter.all[1].field", want: "--where: -n is wrong."},
		{path: "measures[0]", position: 7, want: "--measure, position 7: -n is wrong."},
		{path: "measures[0]", position: 7, raw: true, want: "measures[0], position 7: pageSize is wrong."},
		{path: "entity", position: 7, want: "position 7: -n is wrong."},
		{path: "pageSize", want: "-n is wrong."},
	} {
		var out strings.Builder
		failure := badUsage("%s is wrong.", message.PageSize).At(c.path)
		failure.Position = c.position
		a := &app{err: render.Screen{Writer: &out}, rawRequest: c.raw}
		a.explain(failure)
		if want := "candor: " + c.want + " (" + string(catalog.InvalidRequest) + ")\n"; out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	}
}
