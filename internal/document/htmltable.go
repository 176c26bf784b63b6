package document

import (
	"cmp"
	"html"
	"math/big"
	"slices"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/render"
)

// Text of more bytes than longText is wrapped. A table of more rows than longTable scrolls under its header.
const longText, longTable = 40, 40

// table writes the rows, and reports whether any number is rounded.
func (b *markup) table(d *display) (rounded bool) {
	class := "scroll"
	if len(d.rows) > longTable {
		class += " tall"
	}
	b.raw(`<div class="%s" tabindex="0"><table><thead><tr>`, class)
	ranks := make([]map[catalog.Value]int, len(d.columns))
	for i, c := range d.columns {
		ranks[i] = ranksOf(d, i)
		b.raw(`<th scope="col"%s><button type="button"><bdi>%s</bdi></button></th>`, classOf(c.Kind), html.EscapeString(render.Safe(c.heading())))
	}
	if d.noted {
		b.raw(`<th scope="col"><button type="button">%s</button></th>`, d.unusedName("note"))
	}
	b.raw("</tr></thead><tbody>\n")
	for n, r := range d.rows {
		b.raw(`<tr data-at="%d"`, n)
		if r.role != ordinary {
			b.raw(` data-role="%s"`, r.role)
		}
		if r.unfinished {
			b.raw(` class="unfinished"`)
		}
		b.raw(">")
		for i := range d.columns {
			rounded = b.cell(d, r.cells[i], i, ranks[i]) || rounded
		}
		if d.noted {
			b.prose("td", ` class="note"`, render.Safe(r.note))
		}
		b.raw("</tr>\n")
	}
	b.raw("</tbody></table></div>")
	return rounded
}

func classOf(kind catalog.Kind) string {
	switch {
	case kind.Numeric():
		return ` class="number"`
	case kind.Dated() || kind == catalog.Time:
		return ` class="date"`
	}
	return ""
}

func (b *markup) cell(d *display, c cell, at int, ranks map[catalog.Value]int) (rounded bool) {
	text, rounded := d.text(c, at)
	class := classOf(d.columns[at].Kind)
	if class == "" && len(text) > longText {
		class = ` class="long"`
	}
	b.raw("<td%s", class)
	if rank, ranked := ranks[c.shown()]; ranked {
		b.raw(` data-rank="%d"`, rank)
	} else if c.shown().IsNull() && c.standIn == "" {
		b.raw(" data-null")
	}
	if rounded {
		b.raw(` title="%s"`, html.EscapeString(c.value.Text))
	}
	b.raw(">")
	if c.before != nil && !c.absent {
		was, _ := d.spell(*c.before, at)
		now, _ := d.spell(c.value, at)
		b.raw("<del>%s</del> → <ins>%s</ins>", isolated(was), isolated(now))
	} else {
		b.WriteString(isolated(text))
	}
	b.raw("</td>")
	return rounded
}

// isolated escapes a value, and keeps its direction from reaching its neighbours. Its lines stay lines.
func isolated(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = html.EscapeString(render.Safe(line))
	}
	if text = strings.Join(lines, "\n"); rightToLeft().MatchString(text) {
		return "<bdi>" + text + "</bdi>"
	}
	return text
}

// shown is the value by which a cell sorts.
func (c cell) shown() catalog.Value {
	if c.absent && c.before != nil {
		return *c.before
	}
	return c.value
}

// ranksOf orders a column's numbers or times, which the script could not do exactly. Text has no ranks.
func ranksOf(d *display, at int) map[catalog.Value]int {
	kind := d.columns[at].Kind
	if classOf(kind) == "" {
		return nil
	}
	sizes := map[catalog.Value]*big.Float{}
	var values []catalog.Value
	for _, r := range d.rows {
		if v := r.cells[at].shown(); !v.IsNull() && sizes[v] == nil {
			sizes[v], values = sizeOf(v), append(values, v)
		}
	}
	slices.SortFunc(values, func(a, b catalog.Value) int { return cmp.Or(sizes[a].Cmp(sizes[b]), strings.Compare(a.Text, b.Text)) })
	ranks := map[catalog.Value]int{}
	for rank, v := range values {
		ranks[v] = rank
	}
	return ranks
}

// sizeOf returns a number or a time without loss. What is neither, such as NaN, is above all else.
func sizeOf(v catalog.Value) *big.Float {
	const bits = 160
	text := strings.Replace(v.Text, "Infinity", "Inf", 1)
	if t, ok := v.Time(); ok && !v.Kind.Numeric() {
		seconds := new(big.Float).SetPrec(bits).SetInt64(t.Unix())
		return seconds.Add(seconds, big.NewFloat(float64(t.Nanosecond())/1e9))
	}
	size, _, err := big.ParseFloat(text, 10, bits, big.ToNearestEven)
	if err != nil {
		return new(big.Float).SetInf(false)
	}
	return size
}
