# The yardstick: TensorFlow 2.8 as a careful person installs it with no container registry. It has no ptxas.
ARG DEBIAN_IMAGE=debian:12-slim
FROM ${DEBIAN_IMAGE}
COPY micromamba /usr/bin/micromamba
COPY roots.pem /etc/roots.pem
ENV PIP_CERT=/etc/roots.pem SSL_CERT_FILE=/etc/roots.pem
RUN micromamba create --yes --quiet --ssl-verify /etc/roots.pem --prefix /opt/tf --channel conda-forge \
        cudatoolkit=11.2.2 cudnn=8.1.0.77 pip python=3.9 \
    && micromamba clean --all --force-pkgs-dirs --yes --quiet
ENV LD_LIBRARY_PATH=/opt/tf/lib PATH=/opt/tf/bin:${PATH}
RUN pip install --quiet --no-cache-dir 'numpy<1.24' tensorflow==2.8.4
