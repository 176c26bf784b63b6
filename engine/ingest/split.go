package ingest

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/datasets"
	"github.com/candor/candor/datasets/tabular"
	"github.com/candor/candor/internal/assumed"
	"github.com/candor/candor/internal/message"
)

// split replaces each job whose source holds several entities with a job for each.
func (l *loader) split(ctx context.Context, jobs []*job) (all []*job, err error) {
	for _, j := range jobs {
		members, err := j.byMember()
		if err != nil {
			return nil, err
		}
		before := len(all)
		for _, member := range members {
			tables, err := l.byTable(ctx, member)
			if err != nil {
				return nil, cmp.Or(ctx.Err(), j.unchanged(), l.store.WriteError(err))
			}
			all = append(all, tables...)
		}
		if siblings := all[before:]; len(siblings) > 1 {
			shared := &family{label: j.Parts[0].Label, asked: j.Options}
			for _, sibling := range siblings {
				sibling.family = shared
			}
		}
	}
	taken := map[string]bool{}
	for _, j := range all {
		if err := checkName(j.Name); err != nil {
			return nil, err
		}
		if taken[j.Name] {
			return nil, catalog.Errorf(catalog.InvalidRequest, "Two sources would both load into %s", catalog.Quote(j.Name)).
				Fix("load them apart with --as, or together as parts with one --as")
		}
		taken[j.Name] = true
	}
	return all, nil
}

func (j *job) splits() bool { return !j.named && len(j.Paths) > 0 }

// byMember returns a job for each data file, if the source is one archive.
func (j *job) byMember() (jobs []*job, err error) {
	if !j.splits() || len(j.Parts) > 1 || j.Parts[0].Path != j.Paths[0] {
		return []*job{j}, nil
	}
	if format, err := j.Parts[0].Format(j.Options.Format); format != datasets.Zip {
		return []*job{j}, err
	}
	archive, err := datasets.OpenArchive(j.Parts[0], j.Options)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	files, uses := slices.DeleteFunc(archive.Parts, isJournal), map[string]int{}
	for _, file := range files {
		uses[datasets.EntityName(file.Path)]++
	}
	for _, file := range files {
		member := *j
		member.Name, member.Options.Member = datasets.EntityName(file.Path), file.Path
		if folder := path.Dir(file.Path); uses[member.Name] > 1 && folder != "." {
			member.Name = strings.ReplaceAll(folder, "/", "_") + "_" + member.Name
		}
		jobs = append(jobs, &member)
	}
	return jobs, nil
}

// byTable returns a job for each table of a database, or for each of several sheets.
func (l *loader) byTable(ctx context.Context, j *job) (jobs []*job, err error) {
	if !j.splits() {
		return []*job{j}, nil
	}
	// Only what may hold several is unpacked ahead of its turn.
	if member := j.Options.Member; member != "" && !severalSheets(j.Options) && len(j.Tables) == 0 && !datasets.NamesDatabase(member) {
		return []*job{j}, nil
	}
	opened, formats, err := l.openFiles(ctx, j)
	if err != nil {
		return nil, err
	}
	var names []string
	var passedOver int
	for _, part := range opened.Parts {
		var own []string
		switch {
		case formats[0] == datasets.SQLite:
			own, passedOver, err = tabular.Tables(ctx, part, j.tablesAsked())
		case formats[0] == datasets.XLSX && severalSheets(j.Options):
			own, err = tabular.Sheets(part, j.Options.Sheets)
		default:
			return []*job{j}, nil
		}
		if err != nil {
			return nil, err
		}
		names = append(names, slices.DeleteFunc(own, func(name string) bool { return slices.Contains(names, name) })...)
	}
	for _, name := range names {
		one := *j
		one.Name, one.Tables, one.Options.Sheets, one.Options.AllSheets = strings.TrimSpace(name), nil, nil, false
		if formats[0] == datasets.SQLite {
			one.Options.Table = name
		} else {
			one.Options.Sheet = name
		}
		jobs = append(jobs, &one)
	}
	jobs[0].notices = tablesPassedOver(passedOver)
	return jobs, nil
}

func severalSheets(o datasets.Options) bool { return o.AllSheets || len(o.Sheets) > 0 }

func (j *job) tablesAsked() []string {
	if j.Options.Table != "" {
		return []string{j.Options.Table}
	}
	return j.Tables
}

// tablesPassedOver names none: a role may see this entity and not those.
func tablesPassedOver(count int) []catalog.Notice {
	if count == 0 {
		return nil
	}
	return []catalog.Notice{{
		Code: catalog.Assumed, Kind: assumed.TablesPassedOver, Flag: "--table",
		Message: message.Fact("Passed over the database's views and virtual tables, %d in all", count).
			Fix("to load a view, name it with --table").String(),
	}}
}

// family is the entities of one source. An option that names a field applies to
// those that have it, and at least one must.
type family struct {
	label  string
	asked  datasets.Options
	fields []string
}

// narrow leaves in an entity's options only the fields that its table has.
func (f *family) narrow(opts *datasets.Options, t *table) {
	if f == nil {
		return
	}
	var own []string
	for _, field := range t.fields {
		own = append(own, field.Name)
	}
	f.fields = append(f.fields, own...)
	opts.Drop = slices.DeleteFunc(slices.Clone(opts.Drop), func(name string) bool { return lacks(own, name) })
	opts.Types, opts.DateFormats, opts.NullsIn = narrowed(opts.Types, own), narrowed(opts.DateFormats, own), narrowed(opts.NullsIn, own)
}

func narrowed[V any](byField map[string]V, fields []string) map[string]V {
	byField = maps.Clone(byField)
	maps.DeleteFunc(byField, func(name string, _ V) bool { return lacks(fields, name) })
	return byField
}

// lacks reports whether a name means none of some fields, nor a struct of them.
func lacks(fields []string, name string) bool {
	return !slices.ContainsFunc(fields, func(field string) bool { return strings.EqualFold(field, name) || strings.HasPrefix(field, name+".") })
}

// check fails if an option names a field that no entity had.
func (f *family) check() error {
	if f == nil {
		return nil
	}
	for _, name := range slices.Concat(f.asked.Drop, f.asked.FieldsNamed()) {
		if lacks(f.fields, name) {
			return catalog.Errorf(catalog.BadInput, "Nothing in %s has a field %s", catalog.Quote(f.label), catalog.Quote(name)).
				Fix("use one of its own names").Suggest(name, slices.Compact(slices.Sorted(slices.Values(f.fields))))
		}
	}
	return nil
}
