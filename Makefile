# Targets pass the compiler no flags of their own, so that all of them share one build of the dependencies.

TOOLS := $(CURDIR)/.tools
export PATH := $(TOOLS)/test/bin:$(PATH):$(TOOLS)/moto/bin

# Vet would analyse every dependency once more; `make lint` runs it.
GO_TEST := go test -vet=off -count=1
# `go tool` ignores build flags in GOFLAGS, and would compile the dependencies a second time.
CONTROLLER_GEN := go run sigs.k8s.io/controller-tools/cmd/controller-gen
CRDS := internal/operator/crds

.PHONY: help build test crash samples corners bench lint generate verify test-tools lint-tools moto-tools

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "%-10s %s\n", $$1, $$2 }' Makefile

build: ## Build bin/davit
	go build -o bin/davit ./cmd/davit

test: test-tools ## Run the tests, all but the long ones
	$(GO_TEST) -timeout 20m $(TESTFLAGS) ./...

crash: test-tools ## Cut the operator off at each of its writes (long)
	$(GO_TEST) -timeout 3h -v $(TESTFLAGS) -tags long ./test/e2e/... -run Crash

samples: test-tools ## Run the charts and manifests in ../shared/samples (long)
	$(GO_TEST) -timeout 3h -v $(TESTFLAGS) -tags long ./test/e2e/... -run Samples

corners: test-tools moto-tools ## Run every other end-to-end test and the demo's, the long ones included
	$(GO_TEST) -timeout 3h -v $(TESTFLAGS) -tags long ./test/e2e/... ./internal/demo -skip 'Crash|Samples'

BENCH ?= install
bench: test-tools build ## Run the benchmark that BENCH names (default: install)
	go run ./bench $(BENCH) -davit bin/davit $(BENCHFLAGS)

lint: lint-tools ## Run go vet and golangci-lint on all code, the long tests included
	go vet -tags long ./...
	"$(TOOLS)/lint/bin/golangci-lint" run ./...

generate: ## Write the deepcopy functions, the CRDs and docs/reference
	$(CONTROLLER_GEN) object crd paths=./api/... output:crd:dir=$(CRDS)
	go run ./hack/reference docs/reference

verify: ## Check that the generated files, go.mod and go.sum are current
	@set -e; fresh=$$(mktemp -d); trap 'rm -rf "$$fresh"' EXIT; \
	$(CONTROLLER_GEN) object crd paths=./api/... output:crd:dir="$$fresh/crds" output:object:stdout >"$$fresh/deepcopy"; \
	go run ./hack/reference "$$fresh/reference"; \
	cat api/*/*/zz_generated.deepcopy.go | diff -u - "$$fresh/deepcopy" && \
	diff -ru -x '*.go' $(CRDS) "$$fresh/crds" && \
	diff -ru docs/reference "$$fresh/reference" || \
	{ echo 'Generated files are out of date: run make generate' >&2; exit 1; }
	go mod tidy -diff

test-tools lint-tools moto-tools:
	@sh hack/tools.sh $(@:-tools=) "$(TOOLS)"
