# The package of Debian and Ubuntu that has a library, by the library's name up to ".so", in lower case.
# Only those that wheels for GPU work are known to need. builder does not blame any other.
libgl: libgl1
libglx: libglx0
libglu: libglu1-mesa
libegl: libegl1
libopengl: libopengl0
libglib-2.0: libglib2.0-0
libgthread-2.0: libglib2.0-0
libsm: libsm6
libice: libice6
libx11: libx11-6
libxcb: libxcb1
libxext: libxext6
libxrender: libxrender1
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
