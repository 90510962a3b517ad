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
numpy-for-numba:
  cause: python-dependency-drift
  say: Numba needs NumPy {newest} or earlier, and the newer {found} is installed.
  fix: Run `pip install -U numba`, or `pip install 'numpy=={newest}.*'`.
  patterns: ['numba needs numpy <newest> or less\. got numpy <found>']
flash-attn-for-xformers:
  cause: python-dependency-drift
  say: This xformers takes flash-attn {oldest} to {newest}, and {found} is installed.
  fix: Install `flash-attn=={newest}`, or a later xformers together with its PyTorch.
  patterns: ['requires flash-attention version >?=<oldest>,<=<newest>~but got <found>']
torchaudio-backends:
  cause: python-dependency-drift
  say: torchaudio 2.9 removed the audio backends that this code uses.
  fix: Install `'torch<2.9' 'torchaudio<2.9'`, or a later release of the package that uses them.
  patterns:
    - 'module torchaudio has no attribute (?:list_audio_backends|[gs]et_audio_backend|audiometadata|info|io|sox_effects)'
    - 'no module named torchaudio\.(?:backend|io|sox_effects)'
    - 'torchcodec is required for (?:load|save)_with_torchcodec'
torchvision-functional-tensor:
  cause: python-dependency-drift
  say: torchvision 0.17 removed transforms.functional_tensor, which this code imports.
  fix: Import from torchvision.transforms.functional in its place, or install `'torchvision<0.17'` with its PyTorch.
  patterns: ['no module named torchvision\.transforms\.functional_tensor']
triton-ops:
  cause: python-dependency-drift
  say: Triton no longer has triton.ops, which an old bitsandbytes imports.
  fix: Run `pip install -U bitsandbytes`.
  patterns: ['no module named triton\.ops']
triton-of-another-torch:
  cause: python-dependency-drift
  say: Triton is of another release than this PyTorch was made for.
  fix: Install the triton that this PyTorch's own requirements pin, or on Windows the triton-windows of that version.
  patterns: ['cannot import name (?:triton_key|attrsdescriptor) from triton']
hub-download:
  cause: python-dependency-drift
  say: huggingface_hub 0.26 removed cached_download, which this code imports.
  fix: Run `pip install 'huggingface_hub<0.26'`, or upgrade the package that imports it.
  patterns: ['cannot import name cached_download from huggingface_hub']
keras-3:
  cause: python-dependency-drift
  say: Keras 3 is installed, and this code needs Keras 2.
  fix: Run `pip install tf-keras`, and set TF_USE_LEGACY_KERAS=1.
  patterns: ['version of keras is keras 3, but this is not yet supported']
mkl-without-itt:
  cause: python-dependency-drift
  say: MKL is too new for this conda build of PyTorch.
  fix: Run `conda install 'mkl<2024.1'`.
  patterns: ['undefined symbol: ijit_notifyevent']
other-drift:
  cause: python-dependency-drift
  likely: true
  say: NumPy or protobuf is of another version than a module was built for.
  patterns:
    - 'numpy\._?core\.(?:multiarray|umath|_multiarray_umath) failed to import|runtimeerror: numpy is not available'
    - 'cannot import name \w{1,80} from google\.protobuf|protobuf gencode/runtime versions|messagefactory object has no attribute getprototype'
    - 'cannot convert a symbolic tensor~to a numpy array'
several-cupys:
  cause: package-conflict
  severity: warning
  say: More than one build of CuPy is installed.
  patterns: ['multiple cupy packages are installed']
