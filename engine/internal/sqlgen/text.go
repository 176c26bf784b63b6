package sqlgen

import (
	"fmt"

	"github.com/candor/candor/catalog"
)

// AsText spells a value of some kind as [catalog.Value.Text] does.
func AsText(sql string, kind catalog.Kind) string {
	text := "(" + sql + ")::VARCHAR"
	switch kind {
	case catalog.Binary:
		return "to_base64(" + sql + ")"
	case catalog.Timestamp:
		return "replace(" + text + ", ' ', 'T')"
	case catalog.TimestampTZ:
		return "(replace(" + text + ", ' ', 'T') || 'Z')"
	case catalog.Float:
		return fmt.Sprintf("CASE WHEN isfinite(%s) THEN %s WHEN isnan(%[1]s) THEN 'NaN' WHEN %[1]s > 0 THEN 'Infinity' WHEN %[1]s < 0 THEN '-Infinity' END", sql, text)
	default:
		return text
	}
}

// InZone spells a timestamptz with a zone's offset, as [catalog.Value.In] does: in UTC if that is none, or has odd seconds.
func InZone(sql, zone string) string {
	second := "make_timestamp(epoch_us(date_trunc('second', " + sql + ")))"
	offset := fmt.Sprintf("(epoch_us(timezone(%s, make_timestamptz(epoch_us(%s)))) - epoch_us(%[2]s))", Quote(zone), second)
	minutes := fmt.Sprintf("(%s // 60000000 * (%[1]s %% 60000000 = 0)::INTEGER)", offset)
	return fmt.Sprintf(`(replace((%[1]s + to_minutes(%[2]s))::VARCHAR, ' ', 'T') || regexp_extract(%[3]s::VARCHAR, '\.\d+') || replace(printf('%%s%%02d:%%02d', if(%[2]s < 0, '-', '+'), abs(%[2]s) // 60, abs(%[2]s) %% 60), '+00:00', 'Z'))`, second, minutes, sql)
}
