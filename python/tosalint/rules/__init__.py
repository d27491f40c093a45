"""One rule for each op family. A rule states what must hold, which both infers and verifies."""
