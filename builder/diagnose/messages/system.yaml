# What a binary needs of the system beneath it.

executable-stack:
  cause: executable-stack-refused
  patterns: ['cannot enable executable stack']
old-glibc:
  cause: glibc-too-old
  advice: glibc
  patterns: ['version glibc_<needed> not found(?: \((?P<file>[^()]{1,300})\))?']
old-libstdcxx:
  cause: libstdcxx-too-old
  advice: libstdcxx
  patterns: [': version (?P<family>glibcxx|cxxabi)_<needed> not found']
system-library:
  cause: system-library-missing
  advice: apt-package
  unless: [optional-library]
  patterns: ['(?P<stem>lib(?!rar)[\w.-]{1,20}?)\.so[\d.]{0,12}: cannot open shared object']
optional-library:
  patterns: ['nccl info~libibverbs', 'failed to load ffmpeg\d extension']
visual-cpp:
  cause: system-library-missing
  likely: true
  say: Windows cannot load the framework's libraries, as when the Visual C++ runtime is missing or old.
  fix: Install the latest Microsoft Visual C++ Redistributable for x64. If that is there, import the framework first.
  unless: [any-other]
  patterns:
    - 'winerror (?:126|1114).{0,400}?[\\/](?:c10|fbgemm|shm|torch_python)\.dll'
    - 'visual c\+\+ redistributable is not installed'
    - 'dll load failed while importing (?:onnxruntime_pybind11_state|_pywrap_tensorflow_internal)'
