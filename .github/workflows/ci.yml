name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Make room for two images of TensorFlow
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - name: Pull the base, since the tests contact no registry
        run: docker pull debian:12-slim
      - run: .ci/run
