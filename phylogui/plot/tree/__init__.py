"""Pictures of trees. A layout places the nodes, a viewport shows part of it, and `drawing` makes a scene of that."""
