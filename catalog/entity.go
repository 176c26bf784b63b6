package catalog

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/candor/candor/internal/message"
)

// Entity is one snapshot of a table, as a view lets it be seen.
type Entity struct {
	Name        string
	Description string
	// Stamp is the manifest without what policy applies to, which is below. Its
	// Rows is -1 if the entity is narrowed.
	Stamp *Snapshot
	// NewerSnapshot is the id of the current snapshot, if this is not it.
	NewerSnapshot string

	Fields []*Field
	// Redacted names the fields that the role may not see.
	Redacted []string
	// RowFilter, if not nil, is the filter that a row must pass to be in scope, as
	// JSON. The fields then have no profiles, which would describe other rows too.
	RowFilter []byte
	// Exclude, if not "", is a formula that is true of the rows to leave out, with the same effect on profiles.
	Exclude string
	// ExcludeLine is its line in candor.yaml.
	ExcludeLine int
	// Definitions and Caveats are all that the configuration has, whether or not the role may see them.
	Definitions []Definition
	Caveats     []Caveat
	Notices     []Notice
	// Findings is nil if the snapshot holds none for just these rows and fields.
	Findings *RowFindings
	// DeclaredKey is the key that the configuration names now.
	DeclaredKey []string
	// TimeField dates each row, if the configuration names one that can be seen.
	TimeField *Field
	MaxAge    time.Duration

	// Operators, if not nil, are the only ones allowed on the fields.
	Operators       []string
	DefaultPageSize int
	MaxPageSize     int

	entry    Entry
	links    []Link
	expected []NoticeCode
	// renames holds the name that each renamed field goes by, and withheld the stored names of Redacted.
	renames  map[string]string
	withheld []string
	// loaded and replaced count all the rows of the snapshot and of the one before it. Both are 0 under a row filter.
	loaded, replaced int64
}

// Field is a field that may be seen.
type Field struct {
	Name        string
	Description string
	Type        Type
	// Index is the field's position in the snapshot.
	Index   int
	Profile *Profile
	// Findings is nil if the snapshot holds none for just these rows.
	Findings *FieldFindings

	// Cleaning, if not nil, changes the stored values. The field then has no profile.
	Cleaning *Cleaning
	Amount

	expected *[]NoticeCode
	// renamed is its stored name, if it goes by another.
	renamed string
}

// newEntity applies the view's policy to a snapshot. latest is the entity's last.
func (v *View) newEntity(entry Entry, snap, latest *Snapshot) *Entity {
	conf, stamp := v.entityConfig(snap.Entity), *snap
	stamp.Fields, stamp.Notices, stamp.Classes, stamp.Links, stamp.Findings = nil, nil, nil, nil, nil
	e := &Entity{
		Name: snap.Entity, Description: cmp.Or(conf.Description, snap.Description), Stamp: &stamp,
		RowFilter: v.role.rowFilter(snap.Entity), DeclaredKey: snap.StoredNames(conf, conf.Key), MaxAge: time.Duration(conf.MaxAge),
		Operators: conf.Operators, MaxPageSize: cmp.Or(conf.MaxPageSize, v.config.Limits.MaxPageSize),
		Exclude: conf.Exclude.Text, ExcludeLine: conf.Exclude.Line, Definitions: v.definitions(snap.Entity, conf), Caveats: conf.Caveats,
		entry: entry, links: snap.Links, expected: conf.Expect, renames: snap.renames(conf),
	}
	e.DefaultPageSize = min(v.config.Limits.DefaultPageSize, e.MaxPageSize)
	if latest.ID != snap.ID {
		e.NewerSnapshot = latest.ID
	}
	if v.role.unbound {
		e.Operators, e.Exclude = nil, ""
	}
	if e.RowFilter == nil {
		e.loaded, e.replaced = snap.Rows, v.previousRows(entry, snap)
		stamp.KeptTotals = snap.keptTotals()
	} else {
		stamp.KeptTotals = nil
	}
	if e.Narrowed() {
		stamp.Rows, stamp.PreviousRows = -1, nil
	}
	for i, stored := range snap.Fields {
		e.addField(stored, i, snap.settings(conf, stored.Name), v.sees(latest, conf, stored.Name))
	}
	if e.Narrowed() || slices.ContainsFunc(e.DeclaredKey, e.cleans) {
		stamp.DeclaredKey = nil
	}
	if !e.Altered() {
		e.Findings = e.rowFindings(snap.Findings)
	}
	if f, err := e.Field(conf.TimeField); err == nil && f.Type.Kind.Dated() {
		e.TimeField = f
	}
	for _, n := range snap.Notices {
		if n.Field == "" || n.Code == SchemaChanged || v.sees(latest, conf, n.Field) {
			e.addNotice(n)
		}
	}
	return e
}

func (e *Entity) addField(stored StoredField, index int, conf FieldConfig, seen bool) {
	f := &Field{Name: conf.Name, Description: conf.Description, Type: stored.Type, Index: index, Amount: conf.amount(), expected: conf.Expect}
	if f.Name != stored.Name {
		f.renamed = stored.Name
	}
	if !seen {
		e.Redacted, e.withheld = append(e.Redacted, f.Name), append(e.withheld, stored.Name)
		return
	}
	if f.clean(conf); f.Cleaning == nil && !e.Narrowed() {
		f.Profile, f.Findings = stored.Profile, stored.Findings
	}
	e.Fields = append(e.Fields, f)
}

// Narrowed reports whether the rows in scope may be fewer than the snapshot's, by a row filter or by exclude.
func (e *Entity) Narrowed() bool { return e.RowFilter != nil || e.Exclude != "" }

// addNotice leaves out counts and lines that may be those of rows out of scope.
func (e *Entity) addNotice(n Notice) {
	n.Field = cmp.Or(e.renames[n.Field], n.Field)
	if e.RowFilter != nil {
		n.Rows = 0
		switch n.Code {
		case KeptAsText:
			n.Message = message.Fact("%s has values that left its type in doubt, so it stays text", Quote(n.Field)).
				Fix("to settle it, load again with %s", n.Flag).String()
		case RowsRejected:
			n.Message = message.Fact("Some rows could not be read and went unloaded").Fix("mend the file and load it again").String()
		case Assumed, LinesSkipped:
			return
		default:
		}
	}
	if n.Code != SchemaChanged || !slices.Contains(e.Redacted, n.Field) {
		e.Notices = append(e.Notices, n)
	}
}

// Field returns the field that a request's name means.
func (e *Entity) Field(name string) (*Field, *Error) {
	if i := slices.IndexFunc(e.Fields, func(f *Field) bool { return f.Name == name }); i >= 0 {
		return e.Fields[i], nil
	}
	name = e.NewName(name)
	all := append(e.FieldNames(), e.Redacted...)
	switch i := Match(all, func(n string) string { return n }, name); {
	case i < 0:
		unknown := Errorf(UnknownField, "%s has no field %s", Quote(e.Name), Quote(name)).Fix("%s", message.UseAllowed("names"))
		unknown.Parts.Asked = name // the choices are the caller's to list, as they may be more than fields
		return nil, unknown
	case i >= len(e.Fields):
		return nil, Errorf(RedactedField, "%s of %s exists but is withheld from this role", Quote(all[i]), Quote(e.Name)).
			Fix("%s", message.DoWithout)
	default:
		return e.Fields[i], nil
	}
}

// Entry returns the snapshot's place in the history.
func (e *Entity) Entry() Entry { return e.entry }

// FieldNames lists the fields, in source order.
func (e *Entity) FieldNames() []string {
	names := make([]string, len(e.Fields))
	for i, f := range e.Fields {
		names[i] = f.Name
	}
	return names
}

// Identifies reports whether every row has its own value of the field.
func (p *Profile) Identifies() bool { return p != nil && p.Unique && p.Nulls == 0 }

// Key returns fields verified to identify each row: the declared key if there is
// one, else the unique field whose name most suggests an id. With none, checked
// says whether that is known or was never looked into.
func (e *Entity) Key() (key []*Field, checked bool) {
	if len(e.DeclaredKey) > 0 {
		return e.declaredKey()
	}
	var best *Field
	checked = len(e.Redacted) == 0
	for _, f := range e.Fields {
		if f.Profile == nil {
			return nil, false
		}
		switch {
		case !f.Profile.Identifies():
		case f.measures():
			checked = false
		case best == nil || IDLike(f.Name) && !IDLike(best.Name):
			best = f
		}
	}
	if best == nil {
		return nil, checked
	}
	return []*Field{best}, true
}

// measures reports whether a field looks like an amount, which is unique only by chance.
func (f *Field) measures() bool {
	numbers := slices.ContainsFunc(Words(f.Name), func(word string) bool { return word == "no" || word == "nr" || word == "number" })
	return f.Type.Kind.Numeric() && !IDLike(f.Name) && (f.Type.Kind != Integer || f.Index > 0 && !numbers)
}

func (e *Entity) declaredKey() (key []*Field, checked bool) {
	for _, name := range e.DeclaredKey {
		f, err := e.Field(name)
		if err != nil {
			return nil, false
		}
		key = append(key, f)
	}
	check := e.Stamp.DeclaredKey
	switch {
	case slices.ContainsFunc(key, func(f *Field) bool { return f.Profile.Identifies() }):
		return key, true
	case check != nil && slices.EqualFunc(check.Fields, e.DeclaredKey, strings.EqualFold):
		if check.Unique {
			return key, true
		}
		return nil, true
	default:
		return nil, len(key) == 1 && key[0].Profile != nil
	}
}

// IDLike reports whether a name suggests that its values identify something.
func IDLike(name string) bool {
	words := Words(name)
	return len(words) > 0 && slices.Contains([]string{"id", "key", "code", "uuid"}, words[len(words)-1])
}
