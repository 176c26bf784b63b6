// Package catalog is Candor's vocabulary: what the data is, and who may see it.
//
// An entity is a named table. A [Snapshot] is one immutable load of it,
// described by a manifest that holds its fields, their profiles and where it
// came from. A [History] lists the snapshots of a store and the generations in
// which each was current.
//
// Nothing that answers a question reads those directly. It reads a [View]: one
// generation, seen through the user's [Config]. Whatever a view leaves out
// cannot be planned, described or suggested.
//
// Every failure that a caller can act on is an [Error].
package catalog
