# The package of Debian and Ubuntu that has a library, by the library's name up to ".so".
# Only those that wheels for GPU work are known to need. builder does not blame any other.
libGL: libgl1
libGLX: libglx0
libGLU: libglu1-mesa
libEGL: libegl1
libOpenGL: libopengl0
libglib-2.0: libglib2.0-0
libgthread-2.0: libglib2.0-0
libSM: libsm6
libICE: libice6
libX11: libx11-6
libxcb: libxcb1
libXext: libxext6
libXrender: libxrender1
libgomp: libgomp1
libnuma: libnuma1
libibverbs: libibverbs1
libmpi: openmpi-bin
libopenblas: libopenblas0
libsndfile: libsndfile1
libsox: libsox-dev
libavcodec: ffmpeg
libavdevice: ffmpeg
libavfilter: ffmpeg
libavformat: ffmpeg
libavutil: ffmpeg
libz: zlib1g
