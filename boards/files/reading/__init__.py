"""From a file to rows of cells, and from cells to values. Nothing here touches the database."""
