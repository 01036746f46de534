"""The second law: a call gets another call's answer only if it can be a retry of that call.

`generator.py` makes sequences of calls, `driver.py` sends them to the job servers of `app.py`, and `oracle.py` holds
what came of them against the plain tools of `shop.py`. Only `app.py` imports the library.
"""
