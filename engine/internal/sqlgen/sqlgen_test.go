package sqlgen_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/golden"
	"github.com/candor/candor/engine/internal/plan"
	"github.com/candor/candor/engine/internal/sqlgen"
	"github.com/candor/candor/engine/query"
)

func field(name string, typ catalog.Type, nulls int64) catalog.StoredField {
	return catalog.StoredField{Name: name, Type: typ, Profile: &catalog.Profile{Nulls: nulls, NaNs: nulls}}
}

func kind(k catalog.Kind) catalog.Type { return catalog.Type{Kind: k} }

const shopConfig = `
entities:
  customers: {operators: [eq, in]}
  orders:
    relationships:
      customer: {to: customers, keys: {customerId: id}, inverse: orders}
`

// shop is a catalog with no data behind it: planning needs none.
func shop(t testing.TB) *catalog.View {
	snapshots := map[string]*catalog.Snapshot{
		"o1": {ID: "o1", Entity: "orders", Rows: 100, Fields: []catalog.StoredField{
			field("id", kind(catalog.Integer), 0),
			field("customerId", kind(catalog.Integer), 1),
			field("status", kind(catalog.String), 1),
			field("total", catalog.Type{Kind: catalog.Decimal, Precision: 9, Scale: 2}, 0),
			field("weight", kind(catalog.Float), 1),
			field("at", kind(catalog.TimestampTZ), 0),
			field("due", kind(catalog.Date), 1),
			field("seen", catalog.Type{Kind: catalog.Timestamp, Nanos: true}, 0),
			field("tags", kind(catalog.JSON), 0),
			field(`it's "odd"; --`, kind(catalog.Boolean), 0),
		}},
		"c1": {ID: "c1", Entity: "customers", Rows: 10, Fields: []catalog.StoredField{
			field("id", kind(catalog.Integer), 0),
			field("name", kind(catalog.String), 0),
			field("referrerId", kind(catalog.Integer), 1),
		}},
	}
	for _, snap := range snapshots {
		snap.Classes = map[string]catalog.Sensitivity{}
		for _, f := range snap.Fields {
			snap.Classes[f.Name] = catalog.Public
		}
	}
	history := &catalog.History{
		Generation: 1,
		Entries:    []catalog.Entry{{ID: "o1", Entity: "orders", From: 1}, {ID: "c1", Entity: "customers", From: 1}},
		Manifest:   func(e catalog.Entry) (*catalog.Snapshot, error) { return snapshots[e.ID], nil },
	}
	config, err := catalog.ParseConfig([]byte(shopConfig))
	if err != nil {
		t.Fatal(err)
	}
	view, err := catalog.NewView(history, 1, config, "")
	if err != nil {
		t.Fatal(err)
	}
	return view
}

func compile(view *catalog.View, tool, request string) (sqlgen.Statement, error) {
	p, err := planFor(view, tool, []byte(request))
	if err != nil {
		return sqlgen.Statement{}, err
	}
	return sqlgen.Select(p.Statement)
}

func planFor(view *catalog.View, tool string, request []byte) (*plan.Plan, error) {
	if tool == "aggregate" {
		req, err := query.Decode[query.Groups](request)
		if err != nil {
			return nil, err
		}
		return plan.Groups(bind.Context{View: view}, req)
	}
	req, err := query.Decode[query.Rows](request)
	if err != nil {
		return nil, err
	}
	return plan.Rows(bind.Context{View: view}, req)
}

func TestRequestsBecomeSQL(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("no golden files")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			golden.Run(t, file, func(tool, request string) string {
				statement, err := compile(shop(t), tool, request)
				if err != nil {
					return strings.TrimSuffix(fmt.Sprintf("%v %v", err, catalog.AsError(err).Allowed), " []")
				}
				return strings.TrimSuffix(fmt.Sprintf("%s\n%q", statement.SQL, statement.Params), "\n[]")
			})
		})
	}
}
