BIN := $(CURDIR)/.venv/bin
PYTEST := "$(BIN)/pytest" --numprocesses=auto --maxprocesses=4 --dist=loadfile -ra

.PHONY: help setup demo lint test test-full speed

help:
	@echo "make demo       encrypt and decrypt a message on the simulated SoC"
	@echo "make test       lint, check types and run the tests"
	@echo "make test-full  the same, with the long sweeps, every vector, synthesis and proofs"
	@echo "make lint       only lint and check types"
	@echo "make speed      measure how fast the SoC simulates"
	@echo "make setup      only install what is missing; the others do this first"

setup:
	@.ci/setup

demo: setup
	@"$(BIN)/litepqc" demo

speed: setup
	@"$(BIN)/python" -m litepqc.soc.sim.speed $(BESIDE)

lint: setup
	@.ci/lint

test: lint
	$(PYTEST)

test-full: lint
	@.ci/setup clang libclang-rt-dev
	$(PYTEST) --full
