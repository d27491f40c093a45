- id: tosalint
  name: tosalint
  description: Check the shapes and types of TOSA models
  entry: tosalint check
  language: python
  files: \.(mlir|mlirbc|tosa)$
  require_serial: true  # tosalint starts its own workers
