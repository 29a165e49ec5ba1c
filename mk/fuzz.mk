# make fuzz [FUZZ_SECONDS=600] [FUZZ_TARGETS="edgelist cpp-trace"]   fuzzes each parser; see docs/fuzzing.md

FUZZ_SECONDS ?= 600
FUZZ_CXX ?= clang++
FUZZ_FLAGS ?= -O1 -g

.PHONY: fuzz
fuzz: kernel
	@$(BIN)/python -c 'import atheris' 2>/dev/null || \
	    $(BIN)/python -m pip install --quiet --disable-pip-version-check --config-settings wheel.cmake=false -e '.[fuzz]'
	$(CMAKE) -S . -B build/fuzz -DCMAKE_BUILD_TYPE=Fuzz -DCMAKE_CXX_COMPILER=$(FUZZ_CXX) -DCOWSIM_SANITIZE=ON \
	    -DCMAKE_CXX_FLAGS="$(FUZZ_FLAGS) -fsanitize=fuzzer-no-link" -DCOWSIM_JOIN_FABRIC=OFF
	@$(CMAKE) --build build/fuzz -j $(JOBS) --target cowsim-fuzz -- --no-print-directory
	PYTHONPATH=tests $(BIN)/python -m fuzz.run --seconds $(FUZZ_SECONDS) --jobs $(JOBS) $(FUZZ_TARGETS)
