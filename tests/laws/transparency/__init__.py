"""The third law: through `wrap`, the host gets all that the server said, and the server all that the host said.

A scripted server and a raw host run each script twice, bare and wrapped. The bare run is the oracle. Nothing here
imports the product or the SDK.
"""
