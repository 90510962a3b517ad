ARG BASE
FROM ${BASE}
COPY dockerfiles.j2/install /opt/builder
RUN /opt/builder/with-apt apt-get install -qy --no-install-recommends apt-utils gcc gpg gpg-agent python3
