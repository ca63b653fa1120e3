BIN := $(CURDIR)/.venv/bin
PYTEST := "$(BIN)/pytest" --numprocesses=auto --maxprocesses=4 --dist=loadfile -ra

# With LITEX=path/to/checkout, Python finds that LiteX before the one in .venv, which stays as it is.
LITEX :=
ifneq ($(LITEX),)
WITH_LITEX := PYTHONPATH="$$(cd "$$LITEX" && pwd)$${PYTHONPATH:+:$$PYTHONPATH}"
endif

.PHONY: help setup demo lint test test-full speed

help:
	@echo "make demo       encrypt and decrypt a message on the simulated SoC"
	@echo "make test       lint, check types and run the tests"
	@echo "make test-full  the same, with the long sweeps, every vector, synthesis and proofs"
	@echo "make test-full-NAME  one part of that; docs/development.md lists them"
	@echo "make lint       only lint and check types"
	@echo "make speed      measure how fast the SoC simulates"
	@echo "make setup      only install what is missing; the others do this first"
	@echo "Add LITEX=path/to/checkout to use that LiteX in place of the locked release."

setup:
	@[ -z "$$LITEX" ] || [ -f "$$LITEX/litex/__init__.py" ] || { echo "$$LITEX is not a checkout of LiteX" >&2; exit 1; }
	@.ci/setup

demo: setup
	@$(WITH_LITEX) "$(BIN)/litepqc" demo

speed: setup
	@$(WITH_LITEX) "$(BIN)/python" -m litepqc.soc.sim.speed $(BESIDE)

lint: setup
	@.ci/lint

test: lint
	$(WITH_LITEX) $(PYTEST)

test-full: lint
	@.ci/setup clang libclang-rt-dev
	$(WITH_LITEX) $(PYTEST) --full

test-full-%: lint
	@.ci/setup clang libclang-rt-dev
	$(WITH_LITEX) $(PYTEST) --part=$*
