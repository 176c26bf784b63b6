// Package ir is the tree that a request compiles to: nodes that yield rows, typed
// expressions, and values that know their lineage. It holds no SQL, and never
// touches data.
//
// Nodes and expressions don't change once they are in a tree. Columns are compared
// by identity, so each use of a relation makes columns of its own.
package ir
