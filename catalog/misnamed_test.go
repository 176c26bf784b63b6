package catalog

import (
	"strings"
	"testing"
)

func TestNearMiss(t *testing.T) {
	for pair, want := range map[string]bool{
		"order/orders": true, "odrers/orders": true, "ordes/orders": true, "orders /orders": true, "orders.csv/orders": true, "car/cars": true,
		"category/categories": true, "Order Line-Items/order_line_items": true, "custmer/customers": true, "sale2024/sales_2024": true, "snn/ssn": false,
		"sales2025/sales2024": false, "q1/q2": false, "users/orders": false, "order_items/orders": false, "a/b": false, "$/%": false, "客户/订单": false,
	} {
		if name, meant, _ := strings.Cut(pair, "/"); nearMiss(name, meant) != want {
			t.Errorf("%s: want %v", pair, want)
		}
	}
}

func TestMisnamedLimits(t *testing.T) {
	s := newShelf()
	s.load("orders", "id", "note", "token:secret")
	s.load("salaries", "id", "amount").Classes["amounts"] = Public // it once had that name
	const secret = "{fields: {note: {sensitivity: secret}}}"
	for text, want := range map[string]string{
		"roles: {r: {rowFilters: {order: a}}}":                                  `roles.r.rowFilters names "order", which is not loaded; if it means "orders"`,
		"roles: {r: {rowFilters: {orders: a, Orders: b}}}":                      `names "Orders"`,
		"entities: {odrers: " + secret + "}":                                    `entities names "odrers"`,
		"entities: {order: " + secret + ", orders: {description: d}}":           `entities names "order"`,
		"entities: {Orders: " + secret + ", orders: {description: d}}":          `entities names "Orders"`,
		"entities: {order: {operators: []}}":                                    `entities names "order"`,
		"entities: {order: {exclude: a}}":                                       `entities names "order"`,
		"entities: {orders: {fields: {notes: {sensitivity: secret}}}}":          `entities.orders.fields names "notes"`,
		"entities: {salaries: {fields: {amounts: {sensitivity: sensitive}}}}":   `if it means "amount"`,
		"roles: {default: {entities: [orders], rowFilters: {order: a}}}":        `if it means "orders"`,
		"roles: {default: {entities: [orders]}, r: {rowFilters: {salarie: a}}}": "under a misspelt name",
		"roles: {default: {entities: []}}\nentities: {salarie: " + secret + "}": "under a misspelt name",

		"roles: {r: {rowFilters: {ORDERS: a, invoices: a}}}":            "",
		"roles: {r: {rowFilters: {orders: a, borders: b}}}":             "",
		"roles: {r: {entities: [borders], rowFilters: {borders: b}}}":   "",
		"entities: {ORDERS: " + secret + ", invoices: " + secret + "}":  "",
		"entities: {order: {description: d}}":                           "",
		"entities: {orders: {fields: {NOTE: {sensitivity: secret}}}}":   "",
		"entities: {orders: {fields: {tokens: {sensitivity: secret}}}}": "",
	} {
		c, err := ParseConfig([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		role, _ := c.Role(DefaultRole)
		got := c.Misnamed(&s.History, role)
		if all := strings.Join(got, "\n"); len(got) != min(len(want), 1) || !strings.Contains(all, want) || role.Entities != nil && strings.Contains(all, "salar") {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
		if want != "" && len(c.Unheeded(&s.History)) != 1 {
			t.Errorf("%s: a check says %q", text, c.Unheeded(&s.History))
		}
	}
}
