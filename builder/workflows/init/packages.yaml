# NVIDIA's wheels that `pip freeze` lists because the framework required them.
libraries: [cublas, cudart, cudnn, cufft, cufile, cupti, curand, cusolver, cusparse, cusparselt, nccl, nvcc, nvjitlink,
            nvrtc, nvshmem, nvtx, nvvm]

# What these packages load or start, and do not bring.
apt:
  opencv-python: &opencv libgl1 libglib2.0-0 libsm6 libxext6 libxrender1
  opencv-contrib-python: *opencv
  open3d: libgl1 libgomp1 libx11-6
  pyqt5: libgl1 libglib2.0-0
  vtk: libgl1 libx11-6 libxrender1
  python-magic: libmagic1
  pyzbar: libzbar0
  soundfile: libsndfile1
  librosa: libsndfile1
  gitpython: git
  openai-whisper: ffmpeg
  pydub: ffmpeg
  ffmpeg-python: ffmpeg
  sounddevice: libportaudio2

# Modules' names that people list, and the packages that have those modules.
misnamed:
  sklearn: scikit-learn
  skimage: scikit-image
  pytorch: torch
  pil: pillow
  cv2: opencv-python
  opencv: opencv-python
  yaml: pyyaml
