"""What a graph computes. Import this package late: all of it loads NumPy.

- `program.Program` runs a function of an analysed graph, on the arguments that `inputs` describes.
- `operation.Evaluator` runs one op on arrays.
- `tolerance` says whether two arrays are the same, and how they differ.

A value is an array of the dtype that `graph.arrays.dtype_of` gives, which is its dtype in files too.
A `!tosa.shape` is a list of int64, and a scalar has rank 0. No one writes to an array once it is made.
"""
