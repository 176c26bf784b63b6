entities:
  lineitem:
    relationships:
      order: {to: orders, keys: {l_orderkey: o_orderkey}, inverse: lines}
      part: {to: part, keys: {l_partkey: p_partkey}, inverse: lines}
      supplier: {to: supplier, keys: {l_suppkey: s_suppkey}, inverse: lines}
      supply: {to: partsupp, keys: {l_partkey: ps_partkey, l_suppkey: ps_suppkey}, inverse: lines}
  orders:
    relationships:
      customer: {to: customer, keys: {o_custkey: c_custkey}, inverse: orders}
  partsupp:
    relationships:
      part: {to: part, keys: {ps_partkey: p_partkey}}
      supplier: {to: supplier, keys: {ps_suppkey: s_suppkey}}
  customer:
    relationships:
      nation: {to: nation, keys: {c_nationkey: n_nationkey}}
  supplier:
    relationships:
      nation: {to: nation, keys: {s_nationkey: n_nationkey}}
  nation:
    relationships:
      region: {to: region, keys: {n_regionkey: r_regionkey}}
