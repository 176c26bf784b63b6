package formula

// Walk calls visit on a node and on each below it. A case repeats its subject, which is visited once.
func Walk(root Node, visit func(Node)) {
	seen := map[Node]bool{}
	var walk func(Node)
	walk = func(node Node) {
		if !seen[node] {
			seen[node] = true
			visit(node)
			for _, child := range Children(node) {
				walk(child)
			}
		}
	}
	walk(root)
}

// ReplaceChildren puts in the place of each of a node's [Children] what replace returns for it.
func ReplaceChildren(node Node, replace func(Node) (Node, error)) (err error) {
	each := func(children []Node) {
		for i := 0; i < len(children) && err == nil; i++ {
			children[i], err = replace(children[i])
		}
	}
	one := func(child *Node) {
		if *child != nil && err == nil {
			*child, err = replace(*child)
		}
	}
	switch n := node.(type) {
	case *Call:
		each(n.Args)
		one(&n.Where)
		each(n.Per)
		for i := range n.By {
			one(&n.By[i].Node)
		}
	case *Comparison:
		one(&n.Left)
		each(n.Right)
	case *Membership:
		one(&n.Left)
	case *Logic:
		each(n.Terms)
	case *Not:
		one(&n.Term)
	}
	return err
}
