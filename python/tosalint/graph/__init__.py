"""Plain records of ops, values and regions, and the patches that change them."""
