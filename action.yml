name: builder test
description: Checks that a Dockerfile, an image or an environment has the CUDA, cuDNN and TensorRT that its framework loads. It needs no GPU.
inputs:
  dockerfile:
    description: A Dockerfile to lint, or a folder of them. It needs no build.
  build-args:
    description: For the Dockerfile, one NAME=VALUE on each line.
  target:
    description: The stage of the Dockerfile to judge.
  image:
    description: The tag or id of an image on the runner's engine.
  python:
    description: Alone, an environment on the runner. With an image, the Python in it.
  env:
    description: Variables that the image's entrypoint wants, one NAME=VALUE on each line.
  gpu:
    description: A card that it must run on, such as RTX 5090.
  driver:
    description: The version of that card's driver.
  require:
    description: "What the image or the environment may not lack: tensorrt, jit or all."
  require-gpu:
    description: Whether to fail where the work cannot run on a GPU.
    default: "false"
  timeout:
    description: The time limit of each probe of the checks, in seconds.
  junit:
    description: A file for JUnit XML.
runs:
  using: composite
  steps:
    - name: Install builder
      shell: bash
      run: |
        python3 -m venv --clear "$RUNNER_TEMP/builder-action"
        "$RUNNER_TEMP/builder-action/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Lint
      if: inputs.dockerfile
      shell: bash
      # Through variables, so that no input is read as shell.
      env:
        DOCKERFILE: ${{ inputs.dockerfile }}
        BUILD_ARGS: ${{ inputs.build-args }}
        TARGET: ${{ inputs.target }}
        GPU: ${{ inputs.gpu }}
        DRIVER: ${{ inputs.driver }}
      run: |
        arguments=()
        while read -r line; do
          arguments+=(${line:+--build-arg "$line"})
        done <<<"$BUILD_ARGS"
        "$RUNNER_TEMP/builder-action/bin/builder" lint --github "${arguments[@]}" ${TARGET:+--target "$TARGET"} \
          ${GPU:+--gpu "$GPU"} ${DRIVER:+--driver "$DRIVER"} -- "$DOCKERFILE"
    - name: Check
      if: inputs.image || inputs.python || !inputs.dockerfile
      shell: bash
      env:
        IMAGE: ${{ inputs.image }}
        PYTHON: ${{ inputs.python }}
        VARIABLES: ${{ inputs.env }}
        GPU: ${{ inputs.gpu }}
        DRIVER: ${{ inputs.driver }}
        REQUIRE: ${{ inputs.require }}
        REQUIRE_GPU: ${{ inputs.require-gpu == 'true' && 'yes' || '' }}
        TIMEOUT: ${{ inputs.timeout }}
        JUNIT: ${{ inputs.junit }}
      run: |
        variables=()
        while read -r line; do
          variables+=(${line:+--env "$line"})
        done <<<"$VARIABLES"
        "$RUNNER_TEMP/builder-action/bin/builder" test --markdown "$GITHUB_STEP_SUMMARY" "${variables[@]}" \
          ${PYTHON:+--python "$PYTHON"} ${REQUIRE:+--require "$REQUIRE"} ${REQUIRE_GPU:+--require-gpu} \
          ${GPU:+--gpu "$GPU"} ${DRIVER:+--driver "$DRIVER"} ${TIMEOUT:+--timeout "$TIMEOUT"} \
          ${JUNIT:+--junit "$JUNIT"} -- ${IMAGE:+"$IMAGE"}
