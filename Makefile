GO ?= go
export CGO_ENABLED = 0
BUILD_FLAGS = -trimpath -ldflags='-s -w'

.PHONY: build install test lint

build:
	$(GO) build $(BUILD_FLAGS) -o bin/guild ./cmd/guild

install:
	$(GO) install $(BUILD_FLAGS) ./cmd/guild

test:
	$(GO) test ./...

lint:
	golangci-lint run ./...
	$(GO) vet -tags interop,hosts ./...
