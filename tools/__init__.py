"""What only building and checking the book needs. None of it is in the wheel."""
