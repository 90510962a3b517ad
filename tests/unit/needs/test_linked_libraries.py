from builder.needs.libraries import cuda_libraries_among


def test_only_nvidias_libraries_count_among_those_that_a_framework_links():
    needed = ["libcudart.so.12", "libcublasLt.so.12", "libnvJitLink.so.12", "libcudnn_cnn.so.9", "libcufile.so.0"]
    others = ["libcurl.so.4", "libcue.so.2", "libcuda.so.1", "libnvinfer.so.10", "libnvToolsExt.so.1", "libc.so.6"]
    assert cuda_libraries_among([*others, *needed]) == needed
