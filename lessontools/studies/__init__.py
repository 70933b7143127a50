"""Questions about a table or a tree, answered as DataFrames."""
