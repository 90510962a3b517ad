# Finds new releases and lost pins, and opens a pull request.
name: Weekly

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions: {}

jobs:
  # Locking can run a package's setup.py, so this job has no token that writes.
  look:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions: {contents: read}
    outputs:
      changed: ${{ steps.look.outputs.changed }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: {persist-credentials: false}
      - uses: ./.github/actions/install
      - id: look
        run: |
          builder outdated --add --markdown images/OUTDATED.md
          git add images
          git diff --cached >changes.patch
          if [ -s changes.patch ]; then echo changed=true >>"$GITHUB_OUTPUT"; fi
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with: {name: changes, path: changes.patch}

  propose:
    needs: look
    if: needs.look.outputs.changed
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions: {contents: write, pull-requests: write}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with: {name: changes}
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git apply --index --include 'images/*' changes.patch
          git -c user.name=github-actions -c user.email=github-actions@github.com commit -m "Follow upstream"
          git push --force origin HEAD:refs/heads/upstream-changes
          if [ -z "$(gh pr list --head upstream-changes)" ]; then
            gh pr create --head upstream-changes --title "Follow upstream" --body "images/OUTDATED.md lists what was found."
          fi
