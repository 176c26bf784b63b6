package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/pager"
	"github.com/candor/candor/engine/query"
	"github.com/candor/candor/engine/result"
)

// shownSnapshots is how many of an entity's snapshots a description lists.
const shownSnapshots = 5

// Describe says what an entity holds and what may be asked of it.
func (e *Engine) Describe(ctx context.Context, req query.Describe) (*result.Description, error) {
	token := req.PageToken
	req.PageToken = ""
	return answer(ctx, e, []any{"describe", req}, token, func(_ context.Context, c *call) (*result.Description, error) {
		entity, err := c.view.Entity(req.Entity)
		if err != nil {
			return nil, err
		}
		fields, err := chooseFields(entity, req.Fields)
		if err != nil {
			return nil, err
		}
		if err := c.bind([]*catalog.Entity{entity}, entity.FieldNames()); err != nil {
			return nil, err
		}
		d := c.describe(entity)
		return d, c.addFields(d, fields)
	})
}

func chooseFields(e *catalog.Entity, names []string) ([]*catalog.Field, error) {
	if len(names) == 0 {
		return e.Fields, nil
	}
	if len(names) > query.MaxItems {
		return nil, catalog.Errorf(catalog.LimitExceeded, "fields may name %d fields; leave it out to page through them all.", query.MaxItems).At("fields")
	}
	var fields []*catalog.Field
	for i, name := range names {
		f, err := e.Field(name)
		if err != nil {
			return nil, err.At(fmt.Sprintf("fields[%d]", i)).Suggest(name, e.FieldNames())
		}
		if !slices.Contains(fields, f) {
			fields = append(fields, f)
		}
	}
	return fields, nil
}

// describe returns all of a description but its fields.
func (c *call) describe(e *catalog.Entity) *result.Description {
	d := &result.Description{
		Entity: e.Name, Description: e.Description, Rows: e.Stamp.Rows,
		Freshness: c.freshness(e), Redacted: redacted(), Noticed: result.Noticed{Notices: []result.Notice{}},
		Operators: query.OperatorNames(e.Operators, catalog.Kinds()...), OperatorsByType: map[catalog.Kind][]string{},
		DefaultPageSize: e.DefaultPageSize, MaxPageSize: e.MaxPageSize,
		Relationships: []result.Relationship{}, Fields: []result.Field{},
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
	noticeNewer(&d.Noticed, e)
	for _, n := range e.Notices {
		d.Notify(result.Notice{Code: n.Code, Message: n.Message, Field: n.Field, Flag: n.Flag, Rows: n.Rows})
	}
	for _, f := range e.Fields {
		if d.OperatorsByType[f.Type.Kind] == nil {
			d.OperatorsByType[f.Type.Kind] = query.OperatorNames(e.Operators, f.Type.Kind)
		}
	}
	entries := c.view.Snapshots(e)
	d.SnapshotCount = len(entries)
	for _, entry := range entries[:min(len(entries), shownSnapshots)] {
		listed := result.ListedSnapshot{SnapshotID: entry.ID, SnapshotAt: entry.SnapshotAt.UTC()}
		if then, err := c.view.Snapshot(entry); err == nil {
			listed.Rows = &then.Stamp.Rows
		}
		d.Snapshots = append(d.Snapshots, listed)
	}
	return d
}

func redacted() result.Redacted {
	return result.Redacted{RedactedFields: []string{}}
}

// addFields adds the page's fields: as many as the byte budget has room for.
func (c *call) addFields(d *result.Description, fields []*catalog.Field) error {
	total, fields := int64(len(fields)), fields[min(c.token.Offset, int64(len(fields))):]
	d.Paging = pager.Widest(total)
	budget := c.view.Limits().MaxResponseBytes
	room := budget - pager.Size(d)
	fitting := pager.Fit(room, len(fields), func(i int) int {
		d.Fields = append(d.Fields, describeField(fields[i], d.Rows))
		if i == 0 && pager.Size(d.Fields[0]) > room {
			withoutTopValues(&d.Fields[0], result.NoRoom)
		}
		return pager.Size(d.Fields[i])
	})
	if room < 0 || fitting == 0 && len(fields) > 0 {
		return catalog.Errorf(catalog.LimitExceeded, "This description does not fit in %d bytes, even with one field; raise limits.maxResponseBytes in candor.yaml.", budget)
	}
	d.Fields = d.Fields[:fitting]
	d.Paging = pager.Place(c.token, total, fitting, result.ByResponseBytes)
	return nil
}
