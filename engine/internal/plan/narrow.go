package plan

func narrow(node Node, _ Expr) Node { return node }
