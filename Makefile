# make       builds the embedded kernel and .venv/bin/cowsim
# make run   sets all five sources beside our results, in the quick form, in results/ or OUT
# make test  runs the tests

PYTHON ?= python3
OUT ?= results
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
BIN := .venv/bin
SYSTEM_CMAKE := $(shell command -v cmake)
CMAKE = $(or $(SYSTEM_CMAKE),$(BIN)/cmake)

.PHONY: all kernel kernel-program python-package test-programs run test clean
all: kernel

# The package is installed without its CMake step: a checkout runs the kernel in build/release.
.venv/installed: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --config-settings wheel.cmake=false -e '.[test]'
	command -v cmake >/dev/null || $(BIN)/python -m pip install --quiet cmake
	touch $@

python-package: .venv/installed
	@$(BIN)/python -m compileall -q analysis

build/release/CMakeCache.txt: | $(if $(SYSTEM_CMAKE),,.venv/installed)
	$(CMAKE) -S . -B build/release -DCMAKE_BUILD_TYPE=Release

kernel-program: build/release/CMakeCache.txt
	@MAKEFLAGS= $(CMAKE) --build build/release -j $(JOBS) -- --no-print-directory

# pip uses one core at most, so the compiler runs beside it. Others depend on this target and not on
# its parts, which two makes would otherwise build at once.
kernel:
	@$(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j 2) python-package kernel-program

test-programs: kernel
	@$(CMAKE) --build build/release -j $(JOBS) --target test-programs -- --no-print-directory

run: all
	$(BIN)/cowsim reproduce paper netpipe gamma elan4 multiedge --quick --out "$(OUT)"

test: test-programs
	$(BIN)/python -m pytest -n $(JOBS)

clean:
	rm -rf build out

-include mk/*.mk
