"""The papers' data sets: where they are, how to fetch them, and how to check them."""
