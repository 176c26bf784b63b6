package demo

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// The tables here stand apart from the shop: no name in them points to a key of
// another, so no relationship is inferred, and a question must bring its own join.

// makeClicks follows visitors through May 2025. Most visits go deeper page by page, and some start at a product.
func makeClicks(random *rand.Rand) string {
	pages, may := []string{"home", "product", "cart", "checkout"}, time.Date(2025, 5, 1, 0, 0, 0, 0, time.UTC)
	var csv strings.Builder
	csv.WriteString("visitor,clickedAt,page\n")
	for visitor := 1; visitor <= 300; visitor++ {
		at := may.Add(time.Duration(random.IntN(24*24*60)) * time.Minute)
		for range 1 + random.IntN(3) {
			for depth := random.IntN(4) / 3; depth < len(pages); depth++ {
				fmt.Fprintf(&csv, "v%03d,%s,%s\n", visitor, at.Format(time.RFC3339), pages[depth])
				if at = at.Add(time.Duration(10+random.IntN(600)) * time.Second); random.IntN(5) < 2 {
					break
				}
			}
			at = at.Add(time.Duration(1+random.IntN(48)) * time.Hour)
		}
	}
	return csv.String()
}

// makeBudget plans the first half of 2025, with a column for each month, as a spreadsheet would.
func makeBudget(random *rand.Rand) string {
	csv := "department,2025-01,2025-02,2025-03,2025-04,2025-05,2025-06\n"
	for _, shelf := range []struct {
		name     string
		hundreds int
	}{{"Kitchen", 160}, {"Garden", 150}, {"Desk", 60}, {"Outdoor", 70}} {
		csv += shelf.name
		for month := range 6 {
			csv += fmt.Sprint(",", 100*(shelf.hundreds+3*month+random.IntN(10)))
		}
		csv += "\n"
	}
	return csv
}

// makeCosts gives each product a cost from the day the shop opened, which changes a few times.
func makeCosts(random *rand.Rand, prices []int) string {
	csv := "item,since,cost\n"
	for i, price := range prices {
		for since := opened; since.Before(exported); since = since.AddDate(0, 3+random.IntN(6), 0) {
			csv += fmt.Sprintf("%d,%s,%s\n", i+1, since.Format(time.DateOnly), euros(price*(45+random.IntN(20))/100))
		}
	}
	return csv
}
