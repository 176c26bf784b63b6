# What an editor shows for each key of candor.yaml, by the Go type that declares the key.
Config:
  entities: What is known of each entity, by its name.
  roles: What each kind of caller may see, by the name that --role takes.
  views: Named results that last. Each is listed, described and queried as an entity.
  questions: Requests worth keeping. They are shown with the entity that they ask of.
  calendar: The defaults for weeks, fiscal years and the time zone.
  limits: What one request may cost.
  retention: Which superseded snapshots to keep.
EntityConfig:
  description: What a row stands for.
  key: The fields that identify a row.
  timeField: The date or timestamp that dates each row.
  maxAge: The age past which a snapshot is stale, such as 24h or 7d.
  operators: The only comparisons allowed on the entity's fields.
  maxPageSize: The most rows in a page of this entity.
  fields: What is known of each stored field, and the fields that a formula defines.
  relationships: The ways from a row to at most one row of another entity, by name.
  expect: Findings about the rows that are as they should be.
  exclude: A formula that is true of the rows to leave out of every answer.
  filters: Named conditions, which any formula can use.
  measures: Named aggregates, which any measure can use.
  caveats: What to say with the answers that they bear on.
FieldConfig:
  description: What the field means.
  sensitivity: Who may see it. This overrides what the load found.
  name: What the field is called. Its stored name keeps working.
  formula: Defines a field that is not stored, as in total - tax.
  unit: The unit of every value, such as EUR.
  unitField: The field that holds each row's unit.
  expect: Findings about the field that are as they should be.
  additive: The only fields across which it adds up, or false if it never does.
  nulls: Stored values that stand for none, such as -999.
  recode: Stored values, and what each is read as.
DefinitionConfig:
  formula: What the name stands for, as in status != 'Cancelled' or sum(total).
  description: What it means.
  unit: The unit of its value, such as EUR.
RelationshipConfig:
  to: The entity that it leads to.
  keys: Each own field, and the field of that entity which it must equal.
  inverse: The name of the way back.
Caveat:
  text: What a reader of the answer should know.
  fields: It is said when an answer uses one of these. Without them, it is said with every answer.
Question:
  question: The question, in words.
  request: The request that answers it, as query_entity or aggregate_entity takes it.
  chart: How candor report draws the answer. What is left out is chosen to suit it.
QuestionChart:
  kind: One of bar, stacked, horizontal, line, scatter and heatmap.
  x: The column along the axis.
  y: The columns whose values are drawn.
  series: The column whose values each get a colour.
Calendar:
  weekStart: The first day of a week. The default is monday.
  fiscalYearStart: The first month of a fiscal year, from 1 to 12.
  timeZone: An IANA name, such as Europe/Paris.
Role:
  entities: The only entities that exist for the role.
  reveal: The sensitive fields that it may see, each as entity.field.
  rowFilters: For each entity, the condition that a row must meet to be seen.
  probe: Whether it may read source files, to check them against their snapshots.
Limits:
  defaultPageSize: The rows in a page, unless a request says otherwise.
  maxPageSize: The most rows in a page.
  maxResponseBytes: The most bytes in a response.
  queryTimeout: The longest that a query may run, such as 30s.
  searchTime: The longest that a search may spend on scans, such as 2s. With 0s it reads only profiles.
  memory: DuckDB's working memory in each process, such as 2GB.
Retention:
  keep: How many of an entity's snapshots to keep, the current one included.
  grace: The least time that a snapshot lasts once superseded, such as 1h.

# The keys of a request.
view:
  description: What the view holds.
Entry:
  as: The name by which later entries and the request use this result.
  union: Entities or results to stack by field name, in place of entity.
  label: The name of a field that holds the member of the union that each row came from.
  fields: The fields of each row. The default is all of them.
  limit: Keeps only the first rows.
Selection:
  with: Named results, each usable as an entity.
  entity: The entity, view or named result to read.
  joins: Relationships for this request alone.
  unpivot: Turns columns into rows.
  expand: Gives a row for each element of a list, or each partner of a relationship.
  rollups: Gives each row a measure of its related rows.
  compute: Gives each row a value.
  filter: The condition that a row must meet.
  topPer: Keeps the first rows of each group.
  asOf: The snapshot to read, by its id or a time.
  timeZone: An IANA name, such as Europe/Paris.
  calendar: Overrides the file's calendar.
Groups:
  groupBy: The keys of each group.
  measures: The aggregates of each group. The default is a count.
  fillGaps: Adds the time buckets or bins that have no rows.
  derive: Gives each group a value worked out from the groups.
  pivot: The key whose values become columns.
  having: The conditions that a group must meet.
  totals: Adds each measure over all the matching rows.
  subtotals: Adds an item after each run of leading keys.
Paging:
  orderBy: The sort. Nulls come last.
  pageSize: The rows in a page.
  shape: Whether rows are written as objects or as arrays.
Order:
  field: The field to sort by.
  direction: The default is asc.
Filter:
  formula: A condition, as in region = 'EU'.
  field: The field to test, in place of a formula.
  operator: The test.
  value: What the field is compared with.
  values: The values for in, notIn and between.
  otherField: The field that it is compared with.
  all: Conditions that must all hold.
  any: Conditions of which one must hold.
Group:
  field: The field to group by.
  formula: A formula to group by, in place of field.
  as: The key's name.
  grain: The time bucket.
  binWidth: The width of each bin.
  edges: The edges between bins.
  from: Where fillGaps starts.
  to: Where fillGaps ends.
  top: Keeps the values with the largest measure, and gathers the rest.
Top:
  n: How many values to keep.
  by: The measure. The default is the first.
Measure:
  as: The measure's name.
  formula: An aggregate or a named measure, as in sum(total).
  function: The aggregate, in place of a formula.
  field: The field that the function takes.
  fraction: For percentile, from 0 to 1.
  where: The conditions for a row to count.
Rollup:
  relationship: The way to the related rows.
Derive:
  as: The value's name.
  formula: What it is worked out from.
  op: An operation, in place of a formula.
  args: The names and constants that the operation takes.
  per: Works within each value of these.
Compute:
  fraction: For percentile, from 0 to 1.
  where: The conditions for a row to count.
TopPer:
  per: The fields that make a group.
  by: The field that ranks its rows.
  direction: Whether the least or the greatest come first.
  n: How many rows to keep.
  ties: Whether rows that tie with the last are kept, which is the default.
Join:
  as: The relationship's name.
  to: The entity or result that it leads to.
  keys: Each own field, path or formula, and the field of theirs that it must equal.
  "on": A further condition, in which their fields follow the name and a dot.
  latest: An own value and a field of theirs. Of the partners in which that is at most the own value, the greatest is kept.
Expansion:
  over: A relationship, or a field or formula that holds a list.
  as: The name of the element or partner.
  index: The name of a counter from 1.
  keepEmpty: Keeps a row that has no element or partner.
  repeat: Follows a relationship of an entity to itself to any depth.
Unpivot:
  fields: The columns to turn into rows.
  except: The columns to keep, in place of fields.
  name: The name of the field that holds each column's name.
  value: The name of the field that holds each column's value.
