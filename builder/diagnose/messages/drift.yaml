# Python packages that have moved on from the code that uses them.

protobuf:
  cause: python-dependency-drift
  say: protobuf is too new for code that was generated for protobuf 3.
  fix: Run `pip install 'protobuf<3.21'`, or move to a release that supports protobuf 4.
  patterns: ['descriptors cannot (?:not )?be created directly']
numpy-2:
  cause: python-dependency-drift
  say: NumPy 2 is installed, and a module was built for NumPy 1.
  fix: Run `pip install 'numpy<2'`, or move to a release that was built for NumPy 2.
  patterns:
    - 'compiled using numpy 1\.x cannot be run'
    - '_array_api not found'
    - 'was removed in the numpy 2\.0 release'
    - 'numpy\.dtype size changed, may indicate binary incompatibility\. expected 96'
numpy-aliases:
  cause: python-dependency-drift
  say: NumPy 1.24 removed an alias that this code uses.
  fix: Run `pip install 'numpy<1.24'`.
  patterns: ['module numpy has no attribute (?:object|bool|int|float|typedict)']
other-drift:
  cause: python-dependency-drift
  likely: true
  say: NumPy or protobuf is of another version than a module was built for.
  patterns:
    - 'numpy\._?core\.(?:multiarray|umath|_multiarray_umath) failed to import|runtimeerror: numpy is not available'
    - 'cannot import name \w+ from google\.protobuf|protobuf gencode/runtime versions|messagefactory object has no attribute getprototype'
    - 'cannot convert a symbolic tensor~to a numpy array'
