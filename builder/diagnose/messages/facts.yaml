# What a log shows of the program, the machine and the build, for other rules and for the code that reasons from it.

tensorflow: {patterns: [tensorflow, dso_loader]}
torch: {patterns: [torch]}
jax: {patterns: ['jaxlib', 'jax\._src', '/jax/']}
onnxruntime: {patterns: [onnxruntime]}
triton: {patterns: [triton]}
traceback: {patterns: ['traceback \(most recent call last\)']}
llama-cpp: {patterns: [ggml, 'llama_model_load']}
macos: {patterns: ['/users/[\w.-]{1,80}/(?:\.pyenv|library|miniconda|anaconda|opt|miniforge)', '/opt/homebrew/', '\.dylib', '/library/frameworks/']}
bundle:
  patterns: ['pyinstaller', 'pyimod\d', '[\\/]_mei\w{4,}', 'failed to execute script', '[\\/]dist[\\/][\w.-]{1,80}[\\/]_internal']
gpu-works:
  patterns:
    - 'created (?:tensorflow )?device \(?[/\w:]{0,80}gpu:\d'
    - 'num gpus(?: available)?:? [1-9]'
    - 'physicaldevice\(name=/physical_device:gpu'
    - 'adding visible gpu devices: \d'
failed-build:
  patterns: ['returned a non-zero code', 'did not complete successfully', 'executor failed running', 'this build step failed']
# A package's set-up is running, in pip's or uv's environment for builds.
package-build:
  patterns:
    - 'getting requirements to build|get_requires_for_build|build backend returned an error|as a build dependency'
    - 'subprocess-exited-with-error|metadata-generation-failed|setup\.py egg_info|pip-build-env|backend subprocess exited'
unloaded:
  patterns:
    - '<library>:? cannot open shared object'
    - '(?:could not|couldnt|cannot|unable to|failed to|error) (?:load|open|locate|find|dlopen|loading|opening)(?: the)?(?: dynamic| cuda| shared| dynlib/dll)?(?: library| module| libraries)?:? (?:any of \{)?(?:[\w:.-]{0,250}[\\/][\w\\/.()-]{0,250}?)?<library>(?![\w.,]{0,250}(?:[;.]?(?:dl)?error:|with error:) (?!(?P=library))(?:lib|/))'
    - '<library>(?:\[0-9\]|\.\*|\.\*\[0-9\])?,? (?:which is |is |was )?(?:not found|missing|could not be (?:found|loaded)|cannot be (?:found|loaded))'
    - '<library> => not found'
    - 'depends on <library>'
    - 'dynamic library \(<library>\)'
    - 'library not loaded: @rpath/<library>'
    - 'failure finding <library>'
uses-tensorrt:
  patterns:
    - '(?:getinferlib|createinfer|getpluginregistry|initlibnvinfer)\w{0,80} symbol not found'
    - '(?:importerror|oserror|filenotfounderror|runtimeerror):~(?:nvinfer|nvonnxparser|nvparsers)'
    - 'while loading shared libraries: (?=libnv){nvidia}\.'
    - 'providers_tensorrt|tensorrtexecutionprovider|trt_convert'
other-tensorrt: {patterns: ['[\\/]tensorrt-(?P<major>\d\d?)\.\d']}
