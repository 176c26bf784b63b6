package tabular

import "math"

// Nearly every value of a large file is a plain number or an ISO date in a column
// of the same. These shortcuts take only such values, and only where the full
// reading in column.go would learn nothing from them but a count and a sum.

func (c *column) seeQuickly(text []byte, line int) bool {
	switch {
	case c.classes[numbers].count > 0:
		return c.seeKnownNumber(text, line)
	case c.unzoned.count > 0 && isSafeDate(text):
		c.classes[dates].count++
		c.unzoned.count++
		return true
	}
	return false
}

func (c *column) seeKnownNumber(text []byte, line int) bool {
	sign := 1.0
	if text[0] == '-' {
		sign, text = -1, text[1:]
	}
	if len(text) == 0 || len(text) > floatDigits {
		return false
	}
	units, whole := int64(0), len(text)
	for i, char := range text {
		if digit := char - '0'; digit <= 9 {
			units = units*10 + int64(digit)
		} else if whole = i; char != '.' || i != len(text)-1-c.styles[0].scale {
			return false
		}
	}
	point, comma, value := &c.styles[0], &c.styles[1], sign*float64(units)
	if whole == 0 || whole > point.whole || whole > 1 && text[0] == '0' {
		return false
	}
	switch unit := math.Pow10(point.scale); {
	case whole == len(text) && (whole <= comma.whole || comma.misfit > 0):
		comma.sum, comma.last, comma.lastLine = comma.sum+value, value, line
	case whole == len(text), point.scale == 0, comma.misfit == 0, text[len(text)-1] == '0' && !point.padded, point.fraction == 0 && units%int64(unit) != 0:
		return false
	default:
		value /= unit
	}
	point.sum, point.last, point.lastLine = point.sum+value, value, line
	c.classes[numbers].count++
	return true
}

// isSafeDate knows the dates of 1900 to 2099 that every year has.
func isSafeDate(text []byte) bool {
	if len(text) != len("2006-01-02") || text[4] != '-' || text[7] != '-' {
		return false
	}
	pair := func(i int) int {
		if high, low := text[i]-'0', text[i+1]-'0'; high <= 9 && low <= 9 {
			return int(high*10 + low)
		}
		return -1
	}
	century, month, day := pair(0), pair(5), pair(8)
	return (century == 19 || century == 20) && pair(2) >= 0 && 1 <= month && month <= 12 && 1 <= day && day <= shortestMonths[month-1]
}

var shortestMonths = [12]int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
