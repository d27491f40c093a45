"""What a graph computes. Import this package late: all of it loads NumPy.

- `program.Program` runs a function of an analysed graph, on what `inputs.Inputs` describes.
- `operation.Evaluator` runs one op on arrays.
- `conversion.converted` takes an array from outside.
- `tolerance.Tolerance` says whether two arrays are the same, and how they differ.

A value is an array of the dtype that `graph.arrays.dtype_of` gives, and it has that dtype in files
too. A `!tosa.shape` is a list of int64, and a scalar has rank 0. No one writes to a finished array.
"""
