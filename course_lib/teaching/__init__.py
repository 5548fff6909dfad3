"""Building, releasing and grading the course."""
