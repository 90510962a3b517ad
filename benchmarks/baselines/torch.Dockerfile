# The yardstick: PyTorch 2.4 as a careful person installs it today, with uv and a compiler for torch.compile.
ARG DEBIAN_IMAGE=debian:12-slim
FROM ${DEBIAN_IMAGE}
COPY uv /usr/bin/uv
COPY roots.pem /etc/roots.pem
RUN apt-get update \
    && apt-get install --yes --quiet --no-install-recommends g++ gcc python3 python3-dev \
    && rm -rf /var/lib/apt/lists/*
ENV PATH=/opt/torch/bin:${PATH} SSL_CERT_FILE=/etc/roots.pem VIRTUAL_ENV=/opt/torch
RUN uv venv /opt/torch && uv pip install --no-cache torch==2.4.1 torchvision==0.19.1
