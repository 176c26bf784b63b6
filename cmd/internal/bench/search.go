//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

// search compares search_data with SQL that ignores case and accents, but forgives no typo.
func (b *bench) search() {
	if _, err := os.Stat(b.path("listed/catalog.json")); err != nil {
		b.run("listed", "ingest", b.path("lineitem.parquet"), "--drop", "l_comment")
	}
	modes := []string{"rail", "truck", "mail", "fob"}
	for _, c := range []struct {
		work, target, store, entity string
		fields                      []string
		text                        func(turn int) string
	}{
		{
			"search_data from profiles, on lineitem without its comments", "50 ms", "listed", "lineitem",
			[]string{"l_returnflag", "l_linestatus", "l_shipinstruct", "l_shipmode"}, func(turn int) string { return modes[turn%len(modes)] },
		},
		{
			"search_data with a scan, on orders", "", "store", "orders",
			[]string{"o_orderstatus", "o_orderpriority", "o_clerk", "o_comment"}, func(turn int) string { return fmt.Sprintf("clerk#%09d", turn+1) },
		},
	} {
		s := b.serve(c.store)
		var r reply
		var rows [][]any
		times := race(*runs, func() { agree(c.work, r.bestMatch(), []string{text(rows[0][0]), text(rows[0][1])}) }, func(turn int) {
			r = s.call("search_data", fmt.Sprintf(`{"text":%q,"entity":%q}`, c.text(turn), c.entity))
		}, func(turn int) {
			var each []string
			for _, field := range c.fields {
				each = append(each, fmt.Sprintf("SELECT %s, count(*) FROM %s WHERE contains(lower(strip_accents(%[1]s)), '%[3]s') GROUP BY 1", field, c.entity, c.text(turn)))
			}
			rows = b.query("%s ORDER BY 2 DESC LIMIT 20", strings.Join(each, " UNION ALL "))
		})
		report(c.work, times[0], times[1], c.target, s.stop())
	}
}

// bestMatch returns the value and the rows of the first match of a search that covered every text field.
func (r reply) bestMatch() []string {
	var message struct {
		Result struct {
			StructuredContent struct {
				ResultsFinal bool
				Matches      []struct {
					Value string
					Rows  int64
				}
			}
		}
	}
	check(json.Unmarshal(r, &message))
	found := message.Result.StructuredContent
	if !found.ResultsFinal || len(found.Matches) == 0 {
		return nil
	}
	return []string{found.Matches[0].Value, fmt.Sprint(found.Matches[0].Rows)}
}
