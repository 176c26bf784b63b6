package tabular

import (
	"os"
	"strings"
	"testing"

	"github.com/candor/candor/datasets"
)

type options = datasets.Options

const (
	books  = "title,year,copies\nSalt Road,1998,4\nRain,2004,2\nBoats,2011,7\n"
	days   = "day,n,m\n2 Mar 2025,1,5\n3 Mar 2025,4,7\n"
	people = "Wer;Wo\nIda;Bonn\nJoe;Kiel\n"
	depots = "North,5,6\nSouth,3,9\n"
)

// layoutCases hold each rule to the outline of a file, or to a part of its error.
var layoutCases = []struct {
	rule, text, want string
	opts             options
}{
	{rule: "neverNote", text: books + "\n\"Source: the li", want: "line 6 opens a quote"},
	{rule: "neverNote", text: days + "4 Mar 2025,\"taken back to the\n", want: "line 4 opens a quote"},
	{rule: "cutOffLikeNote", text: "memo,n\nNote: call back,3\nSource: web,4\nSource: ph", want: "cut short"},
	{rule: "cutOffLikeNote", text: "a|b|c\nx|y|z\nq|r|s\n(1) and so|b", want: "cut short"},
	{rule: "cutOffLikeNote", text: books + "(1) Out of print", want: "title|year|copies 3 linesSkipped"},
	{rule: "announced", text: books + "注：暂定,,\n资料来源：统计局,,\n", want: "title|year|copies 3 linesSkipped"},
	{rule: "announced", text: books + "Source: the library", want: "title|year|copies 3 linesSkipped"},
	{rule: "announced", text: books + "Fuente: INE,,\n", want: "title|year|copies 3 linesSkipped"},
	{rule: "announced", text: books + "Generated on 2025-03-01\n", want: "title|year|copies 3 linesSkipped"},
	{rule: "announced", text: books + "Notes on a Scandal,,\n", want: "title|year|copies 4"},
	{rule: "announced", text: books + "End of the Aff", want: "line 5 has 1 value"},
	{rule: "footnoted", text: books + "(1) Out of print.,,\n[b] On loan,,\n", want: "title|year|copies 3 linesSkipped"},
	{rule: "footnoted", text: books + "*Vorläufige Zahlen,,\n† Lost, or stolen\n", want: "title|year|copies 3 linesSkipped"},
	{rule: "footnoted", text: "q,n\n1) How old,4\n2) How tall,5\n3) How far,\n", want: "q|n 3"},
	{rule: "holdsData", text: books + "\nThe Long Way Home,12\n", want: "line 6 has 2 values"},
	{rule: "setApart", text: books + "\nKept by the library", want: "title|year|copies 3 linesSkipped"},
	{rule: "setApart", text: strings.ReplaceAll(books, "\n", "\r\r\n") + "The Long Way Ho", want: "cut short"},
	{rule: "cutOff", text: books + "The Long Way Ho", want: "line 5 has 1 value where the table has 3, and the file ends there"},
	{rule: "cutOff", text: books + "The Long Way Ho\n", want: "line 5 has 1 value"},
	{rule: "cutOff", text: "day,n\nMarch 2 2025,1\nMarch 3 2025,2\nMarch 4 2", want: "cut short"},
	{rule: "cutOff", text: books + "The Long Way Ho", opts: options{OnBadRow: datasets.Skip}, want: "title|year|copies 3 rowsRejected"},
	{rule: "wordsBelowValues", text: days + "provisional\n", want: "day|n|m 2 linesSkipped"},
	{rule: "wordsBelowValues", text: days + "4 Mar 202\n", want: "line 4 has 1 value"},
	{rule: "loneSentence", text: books + "Small holdings are left out.,,\nSo are all large ones.,,\n", want: "--skip-footer 2 to leave it out"},
	{rule: "loneSentence", text: books + "Small holdings are left out.,,\n", opts: options{SkipFooter: new(0)}, want: "title|year|copies 4"},

	{rule: "plainTotal", text: "k,n,m\nApex,2,4100\nBrio,4,2950\nTotal,6,1200\n", want: "line 4 may be a row or a summary"},
	{rule: "plainTotal", text: "k,land,n\nApex,UK,2\nBrio,US,4\nTotal,France,6\n", want: "--skip-footer 0 if it is a row"},
	{rule: "plainTotal", text: "k,n,rate\nx,120,0.5\ny,13,0.1\nTotal,133,0.46\n", want: "k|n|rate 2 linesSkipped"},
	{rule: "plainTotal", text: "k,n\nA,7.5\nB,NaN\nC,2.5\nTotal,10\n", want: "k|n 3 linesSkipped"},
	{rule: "plainTotal", text: "k,n,m\nA,7,1\nB,inf,2\nTotal,inf,3\n", want: "k|n|m 2 linesSkipped"},
	{rule: "plainTotal", text: "k;n\nx;1\ny;4\nИтого;5\n", want: "k|n 2 linesSkipped"},
	{rule: "plainTotal", text: "k,n\nx,1\ny,4\nGRAND TOTAL:,5\n", want: "k|n 2 linesSkipped"},
	{rule: "plainTotal", text: "k,n\nx,1\ny,4\n合计,5\n", want: "k|n 2 linesSkipped"},
	{rule: "namedTotal", text: "k,n\nx,101\ny,4\nTotal sales,105\n", want: "k|n 2 linesSkipped"},
	{rule: "namedTotal", text: "k,n\nw,1\nx,1\ny,4\nz,2\nTotal sales,8\n", want: "k|n 4 linesSkipped"},
	{rule: "namedTotal", text: "film,n\nJaws,1\nHeat,2\nTotal Recall,3\n", want: "line 4 may be a row or a summary"},
	{rule: "unlabelledTotal", text: "k,n\nx,10\ny,20\n,30\n", want: "line 4 may be a row or a summary"},
	{rule: "unlabelledTotal", text: "k,n,m\nx,10,1\ny,20,3\n,30,4\n", want: "k|n|m 2 linesSkipped"},
	{rule: "average", text: "k,n\na,60\nb,75\nc,90\nd,55\nAverage,70\n", want: "k|n 4 linesSkipped"},
	{rule: "average", text: "k;n\na;1\nb;2\nc;2\n\nMittelwert;1,67\n", want: "k|n 3 linesSkipped"},
	{rule: "average", text: "k,n\nGood,4\nPoor,2\nAverage,3\n", want: "line 4 may be a row or a summary"},
	{rule: "average", text: "k,n\nGood,4\nPoor,2\nAverage,9\n", want: "k|n 3"},
	{rule: "accompanies", text: "k,n\na,1\nb,5\nMin,1\nTotal,6\nMax,5\n\nSource: us\n", want: "k|n 2 linesSkipped"},
	{rule: "accompanies", text: "k,n\nIda,1\nJoe,5\nMax,3\nTotal,9\n", want: "k|n 3 linesSkipped"},
	{rule: "accompanies", text: "k,n\nIda,1\nJoe,5\nMax,5\n", want: "k|n 3"},

	{rule: "units", text: "k,depth,flow\n,m,l/s\n" + depots, want: "k|depth m|flow l/s 2 assumed"},
	{rule: "units", text: "k;T;p\n;[°C];(hPa)\nx;1;2\n", want: "k|T [°C]|p (hPa) 1 assumed"},
	{rule: "units", text: "k,a,b\nunit,kg,\n" + depots, want: "line 2 may be a row or more of the header"},
	{rule: "yearsBelowGroups", text: "k,n,n\n,2023,2024\n" + depots, want: "k|n 2023|n 2024 2 assumed"},
	{rule: "yearsBelowGroups", text: "k,n,\n,2025-01-01,2025-02-01\n" + depots, want: "k|n 2025-01-01|n 2025-02-01 2 assumed"},
	{rule: "yearsBelowGroups", text: "k,a,b\n,2023,2024\n" + depots, want: "--header-rows 2"},
	{rule: "holdsNumbers", text: "k,a,b\n,2023,7\n" + depots, want: "k|a|b 3"},
	{rule: "unitsBesideNumbers", text: "k,people,area\n,1000,km2\n" + depots, want: "--header-rows 2"},
	{rule: "labelledYears", text: "k,a,b\nJahr,2023,2024\n" + depots, want: "--header-rows 2"},
	{rule: "labelledYears", text: "k,a,b\nEast,1850,2024\n" + depots, want: "k|a|b 3"},
	{rule: "labelledYears", text: "k,a,b\nEast,2023,2024\nWest,1990,7\n" + depots, want: "k|a|b 4"},
	{rule: "namesAboveValues", text: "k,Q1,Q2\nWho,Age,Height\nid,q_1,q_2\n" + depots, want: "--header-rows 3"},
	{rule: "namesAboveValues", text: "k,a,b\nEast,<5,unknown\n" + depots, want: "k|a|b 3 keptAsText keptAsText"},
	{rule: "namesAboveValues", text: "k,a,b\nEast,shut,shut\n" + depots, opts: options{HeaderRows: 1}, want: "k|a|b 3 keptAsText keptAsText"},
	{rule: "namesBelowGroups", text: "k,home,\n,street,town\nIda,Elm,Ayr\nJoe,Oak,Rye\n", want: "--header-rows 2"},
	{rule: "joinNames", text: "k,A,,B,\n,x,,y,\n,1,2,1,2\nr,5,6,7,8\n", opts: options{HeaderRows: 3}, want: "k|A x 1|A x 2|B y 1|B y 2 1"},
	{rule: "joinNames", text: "k,a\nx,b\n1,2\nk,a\nx,b\n3,4\n", opts: options{HeaderRows: 2}, want: "k x|a b 2 linesSkipped"},
	{rule: "joinNames", text: "k,a\n", opts: options{HeaderRows: 2}, want: "fewer than the 2 rows"},

	{rule: "belowTitleAboveDates", text: "Crates,,\nk,2025-03-01,2025-03-02\n" + depots, want: "k|2025-03-01|2025-03-02 2 linesSkipped"},
	{rule: "titleForHeader", text: "Crates by size,,\nk,10,20\n" + depots, want: "--skip-lines 1 if it is a title"},
	{rule: "groupsAboveHeader", text: ",2023,,2024,\nk,in,out,in,out\nx,1,2,3,4\n", want: "--header-rows 2"},
	{rule: "groupsAboveHeader", text: "Region,Sales,\n,Q1,Q2\n" + depots, want: "--header-rows 2"},
	{rule: "groupsAboveHeader", text: "Region,Sales,\n,Q1,Q2\n" + depots, opts: options{HeaderRows: 2}, want: "Region|Sales Q1|Sales Q2 2"},
	{
		rule: "raiseTop", text: "Crates\n,2023,,2024,\nk,in,out,in,out\nx,1,2,3,4\n", opts: options{HeaderRows: 2},
		want: "k|2023 in|2023 out|2024 in|2024 out 1 linesSkipped",
	},
	{rule: "tableAmongTitles", text: "k,n\nx,1\ny,2\n\nd,a,b\n" + depots + depots, want: "line 5 looks like the header of a second table"},
	{rule: "namesAboveValues", text: "k,a,b\n" + depots + "\nwho,trips,km\nIda,20,4\n", want: "line 5 looks like the header of a second table"},
	{rule: "namesAboveValues", text: "k,2023,2024\n" + depots + "\nwho,2023,2024\nIda,20,4\n", want: "second table"},
	{rule: "namesAboveValues", text: "k,a,b\n" + depots + "Drivers,,\nwho,trips,\nIda,20,\n", want: "--skip-lines 4"},
	{rule: "namesAboveValues", text: "k,a,b\n" + depots + "\nwho,trips\nIda,20\n", opts: options{OnBadRow: datasets.Skip}, want: "second table"},
	{rule: "namesAboveValues", text: "k,a,b\n" + depots + "\nwho,trips,km\nIda,20,4\n", opts: options{SkipFooter: new(2)}, want: "k|a|b 2 linesSkipped"},
	{rule: "namesAboveValues", text: "k,a,b\n" + depots + "\nEast,n/a,<5\n", want: "k|a|b 3 assumed keptAsText"},
	{rule: "headerAgain", text: "Men,,\nk,a,b\n" + depots + ",,\nWomen,,\nk,a,b\n" + depots, want: "--skip-lines 6"},
	{rule: "headerAgain", text: "k,a,b\n" + depots + "\nk,a,b\n" + depots, want: "k|a|b 4 linesSkipped"},
	{rule: "headerAgain", text: "k,a,b\n" + depots + "East,,\nk,a,b\n" + depots, want: "k|a|b 5 linesSkipped"},
	{rule: "sharesName", text: people + "\nWer;Tier\nIda;Katze\n", want: "line 5 looks like the header of a second table"},
	{rule: "usualNames", text: people + ";\nWaren;\nProdukt;Farbe\nHut;Rot\n", want: "--skip-lines 5"},
	{rule: "casedAsHeader", text: "who,where\nIda,Ayr\nJoe,Rye\n\npet,food\nCat,Fish\n", want: "second table"},
	{rule: "casedAsHeader", text: "who,where\nIda,Ayr\nJoe,Rye\n\nKim,Ely\n", want: "who|where 3"},
	{rule: "mayBeRowOfText", text: people + "\nKim;Ulm\n", want: "Wer|Wo 3"},
	{rule: "mayBeRowOfText", text: people + "Kim;\nLand;Stadt\n", want: "Wer|Wo 4"},
	{rule: "mayBeRowOfText", text: people + "\nLand;Stadt\n", opts: options{SkipFooter: new(0)}, want: "Wer|Wo 3"},

	{rule: "oneWordAmongNumbers", text: "k,n\na,95\nb,104\n" + strings.Repeat("c,秘\n", 150), want: "k|n 152 keptAsText"},
	{rule: "oneWordAmongNumbers", text: "k,n\na,40\nb,42\nc,S\nd,M\ne,L\n", want: "k|n 5"},

	{rule: "skip", text: "k,n\n1,2,x\n3,4,y\n", opts: options{OnBadRow: datasets.Skip}, want: "line 2 has 3 values where the table has 2, and no other row"},
	{rule: "skip", text: "k;t\n1;\"a\n\xff\"\n2;b\x00\n3;c\n", opts: options{OnBadRow: datasets.Skip}, want: "k|t 1 rowsRejected"},
	{rule: "skip", text: "k,\xe9\n1,2\n", opts: options{OnBadRow: datasets.Skip}, want: "--encoding windows-1252"},
	{rule: "escape", text: "k,t\n1,\"a 12\\\" pipe\"\n", want: "--escape backslash"},
	{rule: "escape", text: "k,t\n1,a\n2,b\\,c\n3,d\n", want: "--escape backslash"},
}

func TestLayoutRules(t *testing.T) {
	for _, c := range layoutCases {
		table, err := read(t, datasets.CSV, c.text, c.opts)
		if got := outline(table, err); got != c.want && (err == nil || !strings.Contains(got, c.want)) {
			t.Errorf("%s: %q: got %s, want %s", c.rule, c.text, got, c.want)
		}
	}
}

// plainCopy returns what DuckDB would be given of a file that needs a copy.
func plainCopy(t *testing.T, format datasets.Format, text string, opts options) string {
	table, err := read(t, format, text, opts)
	if err != nil {
		return err.Error()
	}
	plain, err := os.ReadFile(table.Files[0])
	if err != nil {
		t.Fatal(err)
	}
	return string(plain)
}

func TestBadBytesInJSONLinesCanBeSkipped(t *testing.T) {
	if got := outline(read(t, datasets.JSONLines, "{\"a\":\"\xff\"}\n{\"a\":1}\n", options{OnBadRow: datasets.Skip})); got != "a 1 rowsRejected" {
		t.Error(got)
	}
}

func TestBackslashEscapes(t *testing.T) {
	got := plainCopy(t, datasets.CSV, `k,t
1,"said \"fine\", then ""left"""
2,a\,b\
c
3,"C:\new\\"
`, options{Escape: datasets.Backslash})
	if want := "1,\"said \"\"fine\"\", then \"\"left\"\"\",\n2,\"a,b\nc\",\n3,\"C:\\new\\\",\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
