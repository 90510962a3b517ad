# Builds, checks and publishes images. docs/reference/workflows.md has its variables.
name: Images

# Never on a pull request, so a fork's code reaches neither the GPU runners nor the token.
on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

# One run at a time, so that a public tag never moves back.
concurrency: images

env:
  BUILDER_REGISTRY: ghcr.io/${{ github.repository }}
  FLAVOR: ${{ vars.BUILDER_FLAVOR || 'nvidia' }}

jobs:
  plan:
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions: {actions: read, contents: read}
    outputs:
      matrix: ${{ steps.plan.outputs.matrix }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: {fetch-depth: 0, persist-credentials: false}
      - uses: ./.github/actions/install
      # Not the commit before the push: its run may have failed, or been cancelled while it waited.
      - id: last
        name: Find the last commit whose images were all published
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          last=
          if [ "$GITHUB_EVENT_NAME" = push ]; then
            last=$(gh run list --workflow images.yml --branch main --event push --status success \
              --limit 1 --json headSha --jq '.[].headSha') || last=
          fi
          if git merge-base --is-ancestor "$last" HEAD 2>/dev/null; then
            echo "commit=$last" >>"$GITHUB_OUTPUT"
          elif [ "$GITHUB_RUN_ATTEMPT" -gt 1 ] && git merge-base --is-ancestor HEAD "$last" 2>/dev/null; then
            echo "A later commit is already published, so nothing is built."
            echo "commit=HEAD" >>"$GITHUB_OUTPUT"
          else
            echo "There is no earlier commit to compare with, so every image is built."
          fi
      - id: plan
        env:
          SINCE: ${{ steps.last.outputs.commit }}
        run: |
          builder render --check
          matrix=$(builder matrix --since "$SINCE")
          echo "matrix=$matrix" >>"$GITHUB_OUTPUT"

  build:
    name: build ${{ matrix.stack }}
    needs: plan
    if: fromJSON(needs.plan.outputs.matrix).include[0]
    runs-on: ubuntu-24.04
    timeout-minutes: 350
    permissions: {contents: read, packages: write}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    env:
      IMAGES: ${{ matrix.images }}
      MARK: ${{ vars.BUILDER_GPU_RUNNER && 'candidate' || 'not-run-on-gpu' }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: {persist-credentials: false}
      - uses: ./.github/actions/install
      - run: xargs builder lock --verify --flavor "$FLAVOR" <<<"$IMAGES"
      - name: Make room for two images
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet /usr/local/.ghcup /opt/hostedtoolcache
      - uses: docker/login-action@4907a6ddec9925e35a0a9e82d7399ccc52663121 # v4.1.0
        with: {registry: ghcr.io, username: "${{ github.actor }}", password: "${{ github.token }}"}
      - run: xargs builder publish --flavor "$FLAVOR" --mark "$MARK" --output published <<<"$IMAGES"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with: {name: "published-${{ matrix.stack }}", path: published}

  # An image that fails holds back no other.
  published:
    needs: build
    if: ${{ !cancelled() && needs.build.result != 'skipped' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions: {contents: read}
    outputs:
      matrix: ${{ steps.published.outputs.matrix }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: {persist-credentials: false}
      - uses: ./.github/actions/install
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with: {pattern: "published-*", path: published, merge-multiple: true}
      - id: published
        run: |
          matrix=$(builder matrix --published published)
          echo "matrix=$matrix" >>"$GITHUB_OUTPUT"

  gpu:
    name: gpu ${{ matrix.name }}
    needs: published
    if: >-
      !cancelled() && vars.BUILDER_GPU_RUNNER && needs.published.result == 'success'
      && fromJSON(needs.published.outputs.matrix).include[0]
    runs-on: ${{ vars.BUILDER_GPU_RUNNER }}
    timeout-minutes: 120
    permissions: {contents: read, packages: read}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.published.outputs.matrix) }}
    env:
      NAME: ${{ matrix.name }}
      DIGEST: ${{ matrix.digest }}
      BUILDER_REPOSITORY: builder-ci-${{ github.run_id }}-${{ strategy.job-index }}
      # On a runner that lasts, the login must not. Only here, since actions/attest ignores this variable.
      DOCKER_CONFIG: ${{ github.workspace }}/.docker-login
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: {persist-credentials: false}
      - uses: ./.github/actions/install
      - uses: docker/login-action@4907a6ddec9925e35a0a9e82d7399ccc52663121 # v4.1.0
        with: {registry: ghcr.io, username: "${{ github.actor }}", password: "${{ github.token }}"}
      - run: builder pull "$NAME" --flavor "$FLAVOR" --digest "$DIGEST"
      - run: builder test "$NAME" --require-gpu --markdown "$GITHUB_STEP_SUMMARY" --json >report.json
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with: {name: "report-${{ matrix.name }}", path: report.json}
      - if: always()
        run: docker images --format '{{.Repository}}:{{.Tag}}' "$BUILDER_REPOSITORY" | xargs -r docker rmi

  release:
    name: release ${{ matrix.name }}
    needs: [published, gpu]
    if: >-
      !cancelled() && needs.published.result == 'success'
      && fromJSON(needs.published.outputs.matrix).include[0]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions: {contents: read, packages: write, id-token: write, attestations: write}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.published.outputs.matrix) }}
    env:
      NAME: ${{ matrix.name }}
      DIGEST: ${{ matrix.digest }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: {persist-credentials: false}
      - uses: ./.github/actions/install
      - uses: docker/login-action@4907a6ddec9925e35a0a9e82d7399ccc52663121 # v4.1.0
        with: {registry: ghcr.io, username: "${{ github.actor }}", password: "${{ github.token }}"}
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with: {pattern: "published-*", path: published, merge-multiple: true}
      - name: Attest the SBOM
        if: vars.BUILDER_ATTEST != 'false'
        uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-name: ${{ matrix.repository }}
          subject-digest: ${{ matrix.digest }}
          sbom-path: published/${{ matrix.name }}.cdx.json
          push-to-registry: true
          create-storage-record: false
      - name: Attest the provenance
        if: vars.BUILDER_ATTEST != 'false'
        uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-name: ${{ matrix.repository }}
          subject-digest: ${{ matrix.digest }}
          push-to-registry: true
          create-storage-record: false
      - if: vars.BUILDER_GPU_RUNNER
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with: {name: "report-${{ matrix.name }}"}
      - if: vars.BUILDER_GPU_RUNNER
        run: builder promote "$NAME" --flavor "$FLAVOR" --digest "$DIGEST" --report report.json
