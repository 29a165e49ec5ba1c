# make lint   runs ruff, mypy, clang-format and clang-tidy; the last on src/opp and src/inet_ext too, where they build

CPP_FILES = $(shell git ls-files '*.cc' '*.h')

.PHONY: lint lint-python format-cpp tidy

lint: kernel
	@$(MAKE) --no-print-directory -j 2 lint-python format-cpp tidy
	$(if $(shell command -v opp_run),@$(MAKE) --no-print-directory tidy-omnetpp,@echo "tidy-omnetpp skipped: OMNeT++ is not on the PATH")
	$(if $(HAS_INET),@$(MAKE) --no-print-directory tidy-inet,@echo "tidy-inet skipped: needs OMNeT++ on the PATH and INET_ROOT")

$(BIN)/ruff: | kernel
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --config-settings wheel.cmake=false -e '.[lint]'

lint-python: $(BIN)/ruff
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

format-cpp:
	@clang-format --dry-run --Werror $(CPP_FILES)

# On the units that the build compiles, each a folder of sources, so that headers are read once for all.
tidy: kernel
	sed -n 's/^ *"file": "\(.*\)",\{0,1\}$$/\1/p' build/release/compile_commands.json | \
	    xargs -P $(JOBS) -I{} clang-tidy --quiet --config-file=.clang-tidy -p build/release {}
