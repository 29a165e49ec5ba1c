# make omnetpp        builds src/libcowsim.so, the models for OMNeT++ (MODE=debug for libcowsim_dbg.so)
# make test-omnetpp   runs the tests that need OMNeT++, and fails without it
# make fingerprints   records tests/omnetpp/fingerprints.csv under OMNeT++
# make tidy-omnetpp   runs clang-tidy on the sources that only OMNeT++ builds

MODE ?= release
# .oppbuildspec gives the IDE the same options.
MAKEMAKE_OPTIONS := --make-so --deep -o cowsim -O out -I. -Xembedded -Xinet_ext
OMNETPP_SOURCES = $(sort $(shell find src/cowsim src/opp -name '*.cc' ! -name '*_m.cc' -o -name '*.msg'))
# Under an outer `make -j`, the jobs are shared with it.
OMNETPP_JOBS = $(if $(findstring -j,$(MAKEFLAGS)),,-j $(JOBS))

.PHONY: omnetpp omnetpp-present test-omnetpp fingerprints tidy-omnetpp clean-omnetpp

omnetpp-present:
	@command -v opp_makemake >/dev/null && command -v opp_run >/dev/null || { \
	    echo "OMNeT++ 6.1 is needed, but opp_makemake and opp_run are not on the PATH." \
	         "Install it (see docs/omnetpp.md), then run 'source setenv' in its folder." >&2; exit 1; }

# The generated Makefile lists the sources, so it is written again when that list changes.
omnetpp: omnetpp-present
	@mkdir -p out
	@recipe="$$(command -v opp_makemake) $(MAKEMAKE_OPTIONS) $(OMNETPP_SOURCES)"; \
	test -f src/Makefile && test "$$recipe" = "$$(cat out/makemake-recipe 2>/dev/null)" || \
	    { (cd src && opp_makemake -f $(MAKEMAKE_OPTIONS)) && echo "$$recipe" > out/makemake-recipe; }
	@$(MAKE) --no-print-directory -C src MODE=$(MODE) $(OMNETPP_JOBS)

test-omnetpp: omnetpp kernel
	$(BIN)/python -m pytest -n $(JOBS) -m omnetpp

fingerprints: omnetpp kernel
	PYTHONPATH=tests $(BIN)/python -m omnetpp_support.fingerprints

# After the build, which generates the message classes.
tidy-omnetpp: omnetpp
	find src/opp examples tests/omnetpp -name '*.cc' ! -name '*_m.cc' | xargs -P $(JOBS) -I{} \
	    clang-tidy --quiet {} -- -std=c++17 -DNDEBUG -Isrc -isystem "$$(dirname "$$(opp_configfilepath)")/include"

clean-omnetpp:
	rm -rf out src/Makefile src/libcowsim.* src/libcowsim_dbg.* src/opp/*_m.cc src/opp/*_m.h

clean: clean-omnetpp

ifneq ($(shell command -v opp_run),)
test: omnetpp
endif
