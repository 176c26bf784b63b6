package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/bind"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/internal/plan"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// shownSnapshots is how many of an entity's snapshots a description lists.
const shownSnapshots = 5

// Describe says what an entity holds and what may be asked of it.
func (e *Engine) Describe(ctx context.Context, req query.Describe) (*result.Description, error) {
	q := question{tool: DescribeTool, entity: req.Entity, pageToken: req.PageToken}
	req.PageToken = ""
	q.asked = req
	return answer(ctx, e, q, func(ctx context.Context, c *call) (*result.Description, error) {
		if c.view.SavedView(req.Entity) != "" {
			return c.describeView(ctx, req)
		}
		return c.describeEntity(ctx, req)
	})
}

func (c *call) describeEntity(ctx context.Context, req query.Describe) (*result.Description, error) {
	p, err := c.complete(ctx, req.Entity, req.AsOf)
	if err != nil {
		return nil, err
	}
	entity, whole := p.Entity, *p.Entity
	whole.Fields, whole.Redacted = slices.Concat(entity.Fields, fieldsOf(p, entity)), p.Withheld
	fields, err := c.chooseFields(&whole, entity, req.Fields)
	if err := cmp.Or(err, c.bind(p.Input, whole.FieldNames())); err != nil {
		return nil, err
	}
	d, err := c.describeRows(ctx, p, fields)
	if err != nil {
		return nil, err
	}
	if d.Freshness, err = c.freshness(ctx, p.Reads...); err != nil {
		return nil, err
	}
	entries := c.view.Snapshots(entity.Name)
	d.Snapshots, d.SnapshotCount = c.snapshots(ctx, entries[:min(len(entries), shownSnapshots)]), len(entries)
	d.Relationships, d.RelationshipsCount = c.relationships(entity)
	c.addMeaning(ctx, d, entity)
	c.fitRemedies(d.Notices)
	c.fitRemedies(d.Findings)
	return d, cmp.Or(ctx.Err(), c.addFields(d, &whole, fields))
}

// describeRows starts a description with what has to be measured, and puts each of some fields' measured copy in its place.
func (c *call) describeRows(ctx context.Context, p *plan.Complete, fields []*catalog.Field) (*result.Description, error) {
	e := p.Entity
	measured, err := c.examineFields(ctx, e, fields)
	if err != nil {
		return nil, err
	}
	if measured, err = c.profiled(ctx, measured); err != nil {
		return nil, err
	}
	d := c.describe(measured)
	addFindings(d, findingsOf(measured), c.view.Limits().MaxResponseBytes/4)
	copies := make(map[*catalog.Field]*catalog.Field, len(e.Fields))
	for i, f := range e.Fields {
		copies[f] = measured.Fields[i]
	}
	var named []*catalog.Field
	for i, f := range fields {
		if copies[f] != nil {
			fields[i] = copies[f]
		} else {
			named, d.OperatorsByType[f.Type.Kind] = append(named, f), query.OperatorNames(e.Operators, f.Type.Kind)
		}
	}
	if !e.Altered() && named == nil {
		return d, nil
	}
	pg, err := c.pager(p.Input)
	if err != nil {
		return nil, err
	}
	if _, err := c.profileOf(ctx, p, named); err != nil {
		return nil, err
	}
	d.Definitions, _, err = definitions(ctx, pg, p.Input)
	maps.DeleteFunc(d.Definitions, func(name, _ string) bool { return e.Definition(name) != nil }) // each is shown in its own place
	d.Definitions, d.DefinitionsCount = abridged(d.Definitions, c.view.Limits().MaxResponseBytes/8)
	return d, err
}

// relationships lists those that can be used, within a third of the byte budget.
func (c *call) relationships(e *catalog.Entity) (shown []result.Relationship, count int) {
	shown = []result.Relationship{}
	for _, r := range c.view.Relationships(e) {
		if r.Err != nil {
			continue
		}
		var own []string
		for _, pair := range r.Keys {
			own = append(own, pair[0].Name)
		}
		shown = append(shown, relationshipOf(r, own))
	}
	if fitting := pager.Fit(c.view.Limits().MaxResponseBytes/3, len(shown), func(i int) int { return pager.Size(shown[i]) }); fitting < len(shown) {
		return shown[:fitting], len(shown)
	}
	return shown, 0
}

// relationshipOf describes one whose own keys have some names.
func relationshipOf(r *catalog.Relationship, own []string) result.Relationship {
	listed := result.Relationship{Name: r.Name, To: r.To.Name, Keys: map[string]string{}, Kind: "toOne", Origin: "declared"}
	for i, pair := range r.Keys {
		listed.Keys[own[i]] = pair[1].Name
	}
	if r.ToMany {
		listed.Kind = "toMany"
	}
	if r.Inferred {
		listed.Origin = "inferred"
	}
	return listed
}

// chooseFields finds some of the fields that a plan has, named ones included.
func (c *call) chooseFields(e, definer *catalog.Entity, names []string) ([]*catalog.Field, error) {
	if len(names) == 0 {
		return slices.Clone(e.Fields), nil
	}
	if len(names) > query.MaxItems {
		return nil, catalog.Errorf(catalog.LimitExceeded, "fields may name %d fields", query.MaxItems).
			Fix("leave it out to page through them all").At("fields")
	}
	var fields []*catalog.Field
	for i, name := range names {
		f, err := e.Field(name)
		if err != nil {
			if err.Code == catalog.UnknownField {
				err = cmp.Or(c.notAField(definer, name), err.Suggest(name, e.FieldNames()))
			}
			return nil, err.At(fmt.Sprintf("fields[%d]", i))
		}
		if !slices.Contains(fields, f) {
			fields = append(fields, f)
		}
	}
	return fields, nil
}

// notAField says why a definition of an entity, which may be nil, is not among its fields. It returns nil for any other name.
func (c *call) notAField(e *catalog.Entity, name string) *catalog.Error {
	if e == nil || e.Definition(name) == nil {
		return nil
	}
	all := c.defined(e)
	d := all[slices.IndexFunc(all, func(d bind.Defined) bool { return d.Name == e.Definition(name).Name })]
	return cmp.Or(d.Err, catalog.Errorf(catalog.InvalidRequest, "%s is a %s, which has no statistics", catalog.Quote(d.Name), d.Kind).
		Fix("leave it out, as every description lists the %ss", d.Kind))
}

// describe returns what a description takes straight from the entity.
func (c *call) describe(e *catalog.Entity) *result.Description {
	d := &result.Description{
		Entity: e.Name, Description: e.Description, Rows: e.Stamp.Rows,
		Restricted: e.RowFilter != nil, Redacted: redacted(e.Redacted), Noticed: result.Noticed{Notices: []result.Notice{}},
		Operators: query.OperatorNames(e.Operators, catalog.Kinds()...), OperatorsByType: map[catalog.Kind][]string{},
		DefaultPageSize: e.DefaultPageSize, MaxPageSize: e.MaxPageSize,
		Fields: []result.Field{},
	}
	key, checked := e.Key()
	for _, f := range key {
		d.Key = append(d.Key, f.Name)
	}
	if key == nil {
		d.NullBecause = map[string]result.Reason{"key": result.Unchecked}
		if checked {
			d.NullBecause["key"] = result.NoneUnique
		}
	}
	noticeNewer(&d.Noticed, "", e)
	for _, n := range e.Notices {
		d.Notify(result.Notice{Code: n.Code, Kind: n.Kind, Message: n.Message, Field: n.Field, Flag: n.Flag, Rows: n.Rows})
	}
	for _, f := range e.Fields {
		if d.OperatorsByType[f.Type.Kind] == nil {
			d.OperatorsByType[f.Type.Kind] = query.OperatorNames(e.Operators, f.Type.Kind)
		}
	}
	return d
}

// addFields adds the page's fields: as many as the byte budget has room for.
func (c *call) addFields(d *result.Description, e *catalog.Entity, fields []*catalog.Field) error {
	total, fields := int64(len(fields)), fields[min(c.token.Offset, int64(len(fields))):]
	d.Paging = pager.Widest(total)
	budget := c.view.Limits().MaxResponseBytes
	if len(fields) > 0 {
		first := pager.Size(withMeaning(describeField(fields[0], d.Rows), e, fields[0]))
		for fits := false; !fits; {
			fits = pager.Size(d)+min(first, budget/4) < budget || !shed(d)
		}
	}
	if c.token.Offset == 0 {
		addFunctions(d, fields, budget)
	}
	room := budget - pager.Size(d)
	fitting := pager.Fit(room, len(fields), func(i int) int {
		d.Fields = append(d.Fields, withMeaning(describeField(fields[i], d.Rows), e, fields[i]))
		if i == 0 && pager.Size(d.Fields[0]) > room {
			withoutTopValues(&d.Fields[0], result.NoRoom)
		}
		return pager.Size(d.Fields[i])
	})
	if room < 0 || fitting == 0 && len(fields) > 0 {
		return catalog.Errorf(catalog.LimitExceeded, "This description does not fit in %d bytes, even with one field", budget).
			Fix("raise limits.maxResponseBytes in candor.yaml")
	}
	d.Fields = d.Fields[:fitting]
	d.Paging = c.place(total, fitting, result.ByResponseBytes)
	return nil
}
