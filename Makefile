# Targets pass the compiler no flags for the dependencies, so that all of them share one build of those.

TOOLS := $(CURDIR)/.tools
export PATH := $(TOOLS)/test/bin:$(PATH):$(TOOLS)/moto/bin:$(TOOLS)/alerts/bin

# Vet would analyse every dependency once more; `make lint` runs it.
GO_TEST := go test -vet=off -count=1
# `go tool` ignores build flags in GOFLAGS, and would compile the dependencies a second time.
CONTROLLER_GEN := go run sigs.k8s.io/controller-tools/cmd/controller-gen
CRDS := internal/operator/crds

.PHONY: help build test crash soak race samples corners fuzz bench lint generate verify fixture browser test-tools lint-tools moto-tools alerts-tools
.PHONY: dist publish image image-shell release-lint release-test release-tools

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "%-13s %s\n", $$1, $$2 }' Makefile

build: ## Build bin/davit
	go build -o bin/davit ./cmd/davit

test: test-tools browser ## Run the tests, all but the long ones
	$(GO_TEST) -timeout 20m $(TESTFLAGS) ./...

crash: test-tools ## Cut the operator off at each of its writes (long)
	$(GO_TEST) -timeout 3h -v $(TESTFLAGS) -tags long ./test/e2e/... -run Crash

SEED ?= $(shell date +%s)
FAULTS ?= 500
soak: test-tools ## Run users of every kind under FAULTS faults (default: 500) from SEED, and keep the logs in bin/ (long)
	@mkdir -p bin
	$(GO_TEST) -timeout 24h -v -artifacts -outputdir "$(CURDIR)/bin" $(TESTFLAGS) -tags long ./test/soak -soak.seed $(SEED) -soak.faults $(FAULTS)

# The tests that build davit themselves take the flag from GOFLAGS too.
race: test-tools browser ## Run `make test` with the race detector, in the operators' processes too (long)
	GOFLAGS="$$GOFLAGS -race" $(GO_TEST) -timeout 2h $(TESTFLAGS) ./...

samples: test-tools ## Run the charts and manifests in ../shared/samples (long)
	$(GO_TEST) -timeout 3h -v $(TESTFLAGS) -tags long ./test/e2e/... -run Samples

corners: test-tools browser moto-tools alerts-tools ## Run every other end-to-end test, the demo's and the operator's, the long ones included
	$(GO_TEST) -timeout 3h -v $(TESTFLAGS) -tags long ./test/e2e/... ./internal/demo ./internal/operator -skip 'Crash|Samples'

.PHONY: e2e
e2e: test-tools browser ## Run only the end-to-end tests, on the cluster that DAVIT_TEST_KUBECONFIG names if it is set
	$(GO_TEST) -timeout 1h $(TESTFLAGS) ./test/e2e

FUZZ ?= ./...
FUZZTIME ?= 10s
fuzz: ## Run each fuzz target of the packages in FUZZ for FUZZTIME (default: all, 10s)
	@sh hack/fuzz.sh $(FUZZTIME) $(FUZZ)

BENCH ?= speed scale
bench: test-tools build ## Run the benchmarks that BENCH names (default: speed and scale; long)
	for name in $(BENCH); do go run ./bench $$name -davit bin/davit $(BENCHFLAGS) || exit; done

lint: lint-tools ## Run go vet and golangci-lint on all code, the long tests included
	go vet -tags long ./...
	"$(TOOLS)/lint/bin/golangci-lint" run ./...

generate: ## Write the deepcopy functions, the CRDs and docs/reference, and add to the public surface
	$(CONTROLLER_GEN) object crd paths=./api/... output:crd:dir=$(CRDS)
	go run ./hack/reference docs/reference
	go run ./hack/surface

verify: ## Check that the generated files, go.mod and go.sum are current
	@set -e; fresh=$$(mktemp -d); trap 'rm -rf "$$fresh"' EXIT; \
	$(CONTROLLER_GEN) object crd paths=./api/... output:crd:dir="$$fresh/crds" output:object:stdout >"$$fresh/deepcopy"; \
	go run ./hack/reference "$$fresh/reference"; \
	cat api/*/*/zz_generated.deepcopy.go | diff -u - "$$fresh/deepcopy" && \
	diff -ru -x '*.go' $(CRDS) "$$fresh/crds" && \
	diff -ru docs/reference "$$fresh/reference" || \
	{ echo 'Generated files are out of date: run make generate' >&2; exit 1; }
	go mod tidy -diff

fixture: test-tools ## Record what this version stores as the compatibility fixture NAME
	$(if $(NAME),,$(error Name the fixture: make $@ NAME=v1.2.0))
	$(GO_TEST) ./test/compat -run TestRecord -record '$(NAME)'

# One target at a time: each build uses every core, and a link takes gigabytes.
GORELEASER := "$(TOOLS)/release/bin/goreleaser" release --clean --parallelism 1 --timeout 2h

dist: release-tools ## Build the archives for every system, and their checksums, in dist/
	$(GORELEASER) --snapshot

publish: release-tools ## Upload the archives of the commit's tag as a draft release (needs GITHUB_TOKEN)
	$(GORELEASER) $(PUBLISHFLAGS)

TAG ?= $(shell git describe --tags --always --dirty)
PLATFORMS ?= linux/amd64,linux/arm64
# Empty means ko's own default, which has CA certificates and no shell.
BASE ?=
SHELL_BASE ?= alpine/kubectl:1.34.2
# ko builds on the base $(1), and pushes with the tag $(2). A restricted pod needs the user as a number.
ko = $(if $(IMAGE),,$(error Name the repository to push to: make $@ IMAGE=registry.example/davit)) \
	KO_DOCKER_REPO='$(IMAGE)' KO_DEFAULTBASEIMAGE='$(1)' "$(TOOLS)/release/bin/ko" build ./cmd/davit \
	--bare --tags '$(2)' --platform '$(PLATFORMS)' --image-user 65532:65532 --jobs 1

image: release-tools ## Build the operator's image and push it to IMAGE
	$(call ko,$(BASE),$(TAG))

image-shell: release-tools ## The same with sh and kubectl, for node scripts
	$(call ko,$(SHELL_BASE),$(TAG)-shell)

release-lint: release-tools ## Check the workflows and GoReleaser's configuration
	"$(TOOLS)/release/bin/actionlint"
	"$(TOOLS)/release/bin/goreleaser" check

release-test: test-tools release-tools ## Release the last commit from a fresh clone, and run the demo with what comes out (long)
	$(GO_TEST) -timeout 3h -v $(TESTFLAGS) -tags long ./test/release

browser:
	@sh hack/browser.sh

test-tools lint-tools moto-tools alerts-tools release-tools:
	@sh hack/tools.sh $(@:-tools=) "$(TOOLS)"
