package cli

import (
	"context"
	"fmt"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine"
	"github.com/candor/candor/engine/ingest"
	"github.com/candor/candor/engine/result"
	"github.com/candor/candor/internal/render"
)

// findings lists those of some entities, or of all, that a role sees. An entity that can't be read is passed to failed.
func (a *app) findings(ctx context.Context, names []string, failed func(entity string, err *catalog.Error)) ([]*result.Findings, error) {
	e, err := a.openEngine()
	if err != nil {
		return nil, err
	}
	defer e.Close()
	if names == nil {
		view, err := e.View()
		if err != nil {
			return nil, err
		}
		names = view.Names()
	}
	all := []*result.Findings{}
	for _, name := range names {
		switch found, err := e.Findings(ctx, name); {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			failed(name, catalog.AsError(err))
		default:
			all = append(all, found)
		}
	}
	return all, nil
}

// addFindings gives a report the findings of each new snapshot. The load stands, whatever becomes of them.
func (a *app) addFindings(ctx context.Context, report *loadReport) {
	for i, loaded := range report.Entities {
		if !isNew(ingest.Outcome{Status: loaded.Status}) {
			continue
		}
		failed := func(entity string, err *catalog.Error) {
			if err.Code != catalog.UnknownEntity { // the default role may not see it
				report.Warnings = append(report.Warnings, fmt.Sprintf("The findings of %s can't be shown. %s", entity, worded(err)))
			}
		}
		found, err := a.findings(ctx, []string{loaded.Name}, failed)
		if err != nil {
			failed(loaded.Name, catalog.AsError(err))
		} else if len(found) > 0 {
			report.Entities[i].Findings = found[0].Findings
		}
	}
}

// showNewFindings ends the report of a load with the first few findings of each entity.
func (a *app) showNewFindings(entities []loadedEntity) {
	const most = 5
	for _, e := range entities {
		if len(e.Findings) > 0 {
			a.out.Heading("%s: %s that could mislead", e.Name, render.Count(int64(len(e.Findings)), "finding"))
			a.out.Findings(e.Findings[:min(len(e.Findings), most)], len(e.Findings))
		}
	}
}

// checkData lists the findings of the whole store, and returns the failure that they amount to, if any.
func (a *app) checkData(ctx context.Context, r *checkReport) (failure *catalog.Error, err error) {
	r.Findings, err = a.findings(ctx, nil, func(entity string, err *catalog.Error) {
		r.Warnings = append(r.Warnings, fmt.Sprintf("The data of %s was not checked. %s", entity, worded(err)))
		failure = catalog.Errorf(catalog.BadInput, "The data of %s could not be checked", catalog.Quote(entity)).Fix("see the warning above")
	})
	var unexpected int64
	for _, e := range r.Findings {
		unexpected += int64(len(e.Findings))
	}
	if unexpected > 0 {
		failure = catalog.Errorf(catalog.BadInput, "The data has %s that candor.yaml does not expect", render.Count(unexpected, "finding")).
			Fix("mend the data, leave rows out with exclude, or list the code under expect")
	}
	return failure, err
}

func (a *app) showAllFindings(entities []*result.Findings) {
	var unexpected, expected int
	for _, e := range entities {
		if len(e.Findings)+len(e.Expected) > 0 {
			a.out.Heading("%s", e.Entity)
			a.out.Findings(e.Findings, 0)
			a.out.ExpectedFindings(e.Expected, 0)
		}
		unexpected, expected = unexpected+len(e.Findings), expected+len(e.Expected)
	}
	a.out.Line("Checked the data of %s: %s, and %d more expected.", render.Count(int64(len(entities)), "entity"), render.Count(int64(unexpected), "finding"), expected)
}

func (a *app) openEngine() (*engine.Engine, error) {
	dir, err := a.storeDir()
	if err != nil {
		return nil, err
	}
	return engine.Open(dir, engine.Options{Role: a.role})
}
