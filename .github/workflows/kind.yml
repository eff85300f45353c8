# Apart from CI, which a release waits for: this one depends on public images, and on a real kubelet's timing.
name: Real containers

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  kind:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go run sigs.k8s.io/kind@v0.31.0 create cluster --config test/e2e/testdata/kind.yaml --kubeconfig "$RUNNER_TEMP/kind.kubeconfig" --wait 5m
      - run: DAVIT_TEST_KUBECONFIG="$RUNNER_TEMP/kind.kubeconfig" make e2e TESTFLAGS='-v -parallel 8'
