# Laid out as nvidia/cuda is, with no curl, wget, Python, bzip2 or compiler.
ARG BASE
FROM ${BASE} AS tools
COPY dockerfiles.j2/install /tmp/builder
RUN /tmp/builder/with-apt apt-get install -qy --no-install-recommends ca-certificates gnupg2

FROM tools
ARG SERIES
ARG KIND
ARG REPOSITORY
ARG PACKAGES
COPY cuda.asc /etc/apt/trusted.gpg.d/
# Builds on a runtime image need nothing from the distribution, and reading its lists is slow.
RUN if [ "${KIND}" = runtime ]; then rm -f /etc/apt/sources.list /etc/apt/sources.list.d/*; fi \
    && echo "deb https://developer.download.nvidia.com/compute/${REPOSITORY} /" \
        >/etc/apt/sources.list.d/cuda.list \
    && /tmp/builder/with-apt apt-get install -qy --no-install-recommends ${PACKAGES} \
    && if [ "${KIND}" = runtime ]; then apt-mark hold "libcublas-$(echo "${SERIES}" | tr . -)"; fi \
    && ln -s "cuda-${SERIES}" /usr/local/cuda \
    && printf '/usr/local/nvidia/lib\n/usr/local/nvidia/lib64\n' >/etc/ld.so.conf.d/nvidia.conf \
    && ldconfig \
    && mkdir /opt/nvidia \
    && printf '#!/bin/sh\necho "== CUDA =="\nexec "$@"\n' >/opt/nvidia/nvidia_entrypoint.sh \
    && chmod +x /opt/nvidia/nvidia_entrypoint.sh \
    && rm -r /tmp/builder
ENV PATH=/usr/local/nvidia/bin:/usr/local/cuda/bin:${PATH} \
    LD_LIBRARY_PATH=/usr/local/nvidia/lib:/usr/local/nvidia/lib64 \
    NVIDIA_REQUIRE_CUDA="cuda>=${SERIES}" \
    NVIDIA_VISIBLE_DEVICES=all \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility
ENTRYPOINT ["/opt/nvidia/nvidia_entrypoint.sh"]
