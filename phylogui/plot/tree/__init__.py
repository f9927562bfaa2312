"""Pictures of trees. A `layout` places the nodes, and a `frame` gives their pixels in a `viewport`. A `picture` turns
that into a `scene` of plain marks, which `render` draws for the screen or for a file."""
