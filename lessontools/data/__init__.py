"""Tables: the bundled ones, a user's file, and OpenML."""
