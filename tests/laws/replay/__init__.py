"""The first law: every attempt of a handler sees what its earlier attempts saw, in the same order.

`generator` writes a random program from the `operations` and `branching`. `driver` runs it as a job, whose handler is
in `interpreter`. `oracle` judges the notes that the attempts took, and `shrinking` makes a failing program small.

A new operation needs a class in `operations`, and a line in `Writer.choices` in `generator`.
"""
