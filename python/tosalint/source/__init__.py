"""From bytes to text that the bindings can parse: encodings, syntaxes, positions and limits."""
