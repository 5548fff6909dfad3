"""Self-checking homework, hints and quizzes."""
