"""With `wake=True`, the end of a job starts a new turn in an idle chat, so that its model need not wait."""
