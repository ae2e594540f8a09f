package scene

import "fmt"

// NodeError is a fault that [Scene.Validate] found in a node or its meshes.
type NodeError struct {
	// Node is an index into Scene.Nodes.
	Node int
	Err  error
}

func (e *NodeError) Error() string { return fmt.Sprintf("node %d: %v", e.Node, e.Err) }
func (e *NodeError) Unwrap() error { return e.Err }
