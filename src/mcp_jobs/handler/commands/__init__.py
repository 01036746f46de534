"""`job.run`: a step that runs a program."""
