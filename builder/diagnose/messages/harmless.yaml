# Lines that alarm people and do no harm.

noise:
  cause: none
  severity: info
  say: These lines are harmless.
  patterns:
    - 'numa node read from sysfs|could not (?:identify|open file to read) numa node|built (?:with|without) numa support'
    - 'onednn custom operations are on|tensorflow binary is optimized|your cpu supports instructions|wasnt compiled to use'
    - 'unable to register cu\w+ factory|computation placer already registered'
    - 'some nodes were not assigned to the preferred execution providers|memcpy nodes are added to the graph'
    - 'all log messages before absl::initializelog|not creating xla devices|none of the mlir optimization passes'
    - 'tensorfloat-32 will be used|is not a recognized feature for this target|this is not a failure, but'
