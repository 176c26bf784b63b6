package message

import "fmt"

// Term is something that the faces call by different names. Its value is the agent's.
type Term string

// The arguments of a request, and the tools.
const (
	PageToken Term = "pageToken"
	PageSize  Term = "pageSize"
	AsOf      Term = "asOf"
	FillGaps  Term = "fillGaps"
	GroupBy   Term = "groupBy"
	Having    Term = "having"
	Per       Term = "per"
	Describe  Term = "describe_entity"

	Compute  Term = "compute"
	Derive   Term = "derive"
	Expand   Term = "expand"
	Filter   Term = "filter"
	Measures Term = "measures"
	Rollups  Term = "rollups"
	Top      Term = "top"
	TopCount Term = "n"
	Unpivot  Term = "unpivot"

	AnEntry        Term = "a with entry"
	AnEarlierEntry Term = "an earlier entry"
	InJoins        Term = "in joins"

	Key           Term = "key"
	NextPageToken Term = "nextPageToken"
	NullOperators Term = "isNull or isNotNull"
)

// The options of a chart.
const (
	ChartKind   Term = "kind"
	ChartX      Term = "x"
	ChartY      Term = "y"
	ChartSeries Term = "series"
	ChartTitle  Term = "title"
)

// Things to do.
const (
	Send            Term = "send"
	GetTheRest      Term = "ask for fewer and follow nextPageToken"
	Rename          Term = "give it another name with as"
	UseSuggestion   Term = "ask again with a value from didYouMean if one was meant"
	CheckConditions Term = "check in conditions"
	DoWithout       Term = "leave it out, and say that it could not be used"
	Link            Term = "have the store's owner declare one with candor link"
	KeepEmpty       Term = "set keepEmpty"
	OneLatest       Term = `write it as {"own": "theirs"}, and put the others in keys`
	OwnerMustMend   Term = "the store's owner must mend"
)

// NullTest is the condition that finds the nulls of a field.
type NullTest string

// String gives the test as a formula has it, since a formula can stand wherever a condition can.
func (NullTest) String() string { return "the test 'is null'" }

// SampleJoin shows how to join an entity. Its value is that entity's name.
type SampleJoin string

func (to SampleJoin) String() string {
	return fmt.Sprintf(`{"to":%q,"keys":{"own":"theirs"}}`, string(to))
}

// UseAllowed is the remedy of choosing from an error's list. Its value is what the list holds, as in names.
type UseAllowed string

func (u UseAllowed) String() string { return "use one of the allowed " + string(u) }
