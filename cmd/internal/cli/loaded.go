package cli

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/catalog/store"
	"github.com/candor/candor/engine/ingest"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/render"
)

// loadReport is the JSON of ingest and refresh.
type loadReport struct {
	Entities []loadedEntity  `json:"entities"`
	Removed  []store.Removed `json:"removed"`
	Warnings []string        `json:"warnings,omitempty"`
}

type loadedEntity struct {
	Name string `json:"name"`
	// Status is set by refresh.
	Status     ingest.Status `json:"status,omitempty"`
	SnapshotID string        `json:"snapshotId,omitempty"`
	SnapshotAt time.Time     `json:"snapshotAt,omitzero"`
	Rows       *int64        `json:"rows,omitempty"`
	*catalog.Appended
	Notices []catalog.Notice `json:"notices"`
	// Findings are those that the default role sees, and that are not expected.
	Findings []result.Notice `json:"findings,omitempty"`
	// Withheld gives the class of each field that is not public.
	Withheld map[string]catalog.Sensitivity `json:"withheld,omitempty"`
	Error    *catalog.Error                 `json:"error,omitempty"`

	fields int
}

// reportLoad applies retention if anything was loaded, and says what happened.
func (a *app) reportLoad(ctx context.Context, outcomes []ingest.Outcome) error {
	s, config, err := a.openStore()
	if err != nil {
		return err
	}
	report, removal := loadReport{Entities: []loadedEntity{}}, &store.Removal{Snapshots: []store.Removed{}}
	for _, o := range outcomes {
		report.Entities = append(report.Entities, loaded(o, config))
	}
	if slices.ContainsFunc(outcomes, isNew) {
		if collected, err := s.Collect(ctx, config.Retention, false); err != nil { // the load itself stands
			a.err.Warn("Old snapshots were not removed: %s", worded(catalog.AsError(err)))
		} else {
			removal = collected
		}
	}
	report.Removed, report.Warnings = removal.Snapshots, unheeded(s, config)
	a.addFindings(ctx, &report)
	return a.show(report, func() {
		for _, e := range report.Entities {
			a.showLoaded(e, s.ConfigFile())
		}
		a.showRemoval(removal, "Removed")
		for _, warning := range report.Warnings {
			a.out.Warn("%s", warning)
		}
		a.showNewFindings(report.Entities)
	})
}

// unheeded warns of configuration that has no effect.
func unheeded(s *store.Store, config *catalog.Config) (warnings []string) {
	if _, err := os.Stat(strings.TrimSuffix(s.ConfigFile(), ".yaml") + ".yml"); err == nil {
		warnings = append(warnings, "candor.yml is not read; name it candor.yaml.")
	}
	if history, err := s.History(); err == nil {
		warnings = append(warnings, config.Unheeded(history)...)
	}
	return warnings
}

func isNew(o ingest.Outcome) bool { return o.Status == "" || o.Status == ingest.Refreshed }

func loaded(o ingest.Outcome, config *catalog.Config) loadedEntity {
	e := loadedEntity{Name: o.Name, Status: o.Status, Error: o.Err, Notices: []catalog.Notice{}, Withheld: map[string]catalog.Sensitivity{}}
	snap := o.Snapshot
	if snap != nil {
		e.SnapshotID, e.SnapshotAt, e.Rows, e.fields = snap.ID, snap.SnapshotAt, &snap.Rows, len(snap.Fields)
	}
	if isNew(o) {
		e.Notices, e.Appended = append(e.Notices, snap.Notices...), snap.Appended
		for _, f := range snap.Fields {
			if class := snap.Class(config.Entity(snap.Entity), f.Name); class != catalog.Public {
				e.Withheld[f.Name] = class
			}
		}
	}
	return e
}

func (a *app) showLoaded(e loadedEntity, configFile string) {
	switch e.Status {
	case ingest.Unchanged:
		a.out.Line("%s: unchanged", e.Name)
	case ingest.NoSource:
		a.out.Line("%s: has no source files to load again", e.Name)
	case ingest.Missing, ingest.Failed:
		a.out.Warn("%s: %s, so its old snapshot stays. %s", e.Name, e.Status, worded(e.Error))
		if strings.Contains(e.Error.Message, " --") {
			a.out.Line("Those flags are for candor ingest; refresh then keeps them.")
		}
	default:
		a.out.Heading("%s: %s, %s, as of %s (snapshot %s)", e.Name, render.Count(*e.Rows, "row"), render.Count(int64(e.fields), "field"), render.Stamp(e.SnapshotAt), e.SnapshotID)
	}
	if e.Appended != nil {
		a.out.Line("Added %s, and replaced %s.", render.Count(e.Added, "row"), render.Count(e.Replaced, "row"))
	}
	seen := map[catalog.NoticeCode]int{}
	for _, n := range e.Notices {
		if seen[n.Code]++; seen[n.Code] <= catalog.ListLimit {
			a.out.Warn("%s: %s", n.Code, n.Message)
		} else if seen[n.Code] == catalog.ListLimit+1 {
			a.out.Warn("%s: there are more like these; --format json lists them all.", n.Code)
		}
	}
	var withheld []string
	for _, name := range slices.Sorted(maps.Keys(e.Withheld)) {
		withheld = append(withheld, name+" ("+string(e.Withheld[name])+")")
	}
	if withheld != nil {
		a.out.Warn("Withheld: %s. --role owner sees sensitive fields, and no role sees secret ones. To change that, set the field's sensitivity in %s; to keep it out of the store, load with --drop.",
			strings.Join(withheld, ", "), configFile)
	}
}

func (a *app) openStore() (*store.Store, *catalog.Config, error) {
	dir, err := a.storeDir()
	if err != nil {
		return nil, nil, err
	}
	s, err := store.At(dir)
	if err != nil {
		return nil, nil, err
	}
	config, err := s.Config()
	return s, config, err
}

// openToChange opens the store and spells entities' names, for a command that writes and so has no role.
func (a *app) openToChange(asked []string) (s *store.Store, names []string, err error) {
	s, config, err := a.openStore()
	if err != nil {
		return nil, nil, err
	}
	history, err := s.History()
	if err != nil {
		return nil, nil, err
	}
	view, err := catalog.NewView(history, history.Generation, new(catalog.Config), catalog.OwnerRole)
	for i := 0; err == nil && i < len(asked); i++ {
		var name string
		name, err = view.Name(asked[i])
		if _, saved := config.Views[asked[i]]; saved && err != nil {
			err = badUsage("%s is a view, which stores nothing", catalog.Quote(asked[i])).Fix("name an entity that it reads, or edit it in candor.yaml")
		}
		names = append(names, name)
	}
	return s, names, err
}
