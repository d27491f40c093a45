"""Whether two graphs compute the same values, and which op goes wrong if not.

`graphs.compare` is the entry point. It runs both graphs, and each run leaves a `trace` with a
`fingerprint` of every tensor. `pairing` finds the tensors that both graphs have, and `blame`
follows the others back to their cause.
"""
