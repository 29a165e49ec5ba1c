# make inet       builds src/inet_ext/libcowsim_inet.so against the INET at INET_ROOT
# make test-inet  runs the tests that need INET, and fails without it
# make tidy-inet  runs clang-tidy on its sources

INET_SOURCES := $(wildcard src/inet_ext/*/*.cc)
INET_OBJECTS := $(INET_SOURCES:src/inet_ext/%.cc=build/inet/%.o)
INET_LIBRARY := src/inet_ext/libcowsim_inet.so
INET_OMNETPP_CONFIG := $(shell opp_configfilepath 2>/dev/null)
INET_OMNETPP := $(dir $(INET_OMNETPP_CONFIG))
INET_FLAGS := -std=c++17 -DNDEBUG -DINET_IMPORT -Isrc -isystem $(INET_ROOT)/src -isystem $(INET_OMNETPP)include
HAS_INET := $(and $(INET_OMNETPP_CONFIG),$(INET_ROOT),$(wildcard $(INET_ROOT)/src/libINET.*))

.PHONY: inet test-inet tidy-inet clean-inet

clean-inet:
	rm -rf build/inet $(INET_LIBRARY)

clean: clean-inet

ifneq ($(HAS_INET),)
inet: omnetpp
	@$(MAKE) --no-print-directory -j $(JOBS) $(INET_LIBRARY)

test: inet

test-inet: inet kernel
	$(BIN)/python -m pytest -n $(JOBS) -m inet

build/inet/%.o: src/inet_ext/%.cc $(wildcard $(INET_ROOT)/src/libINET.*)
	@mkdir -p $(@D)
	$(CXX) $(INET_FLAGS) -O2 -fPIC -ffp-contract=off -Wall -Wextra -MMD -MP -c $< -o $@

$(INET_LIBRARY): $(INET_OBJECTS)
	$(CXX) -shared -o $@ $^ -Lsrc -lcowsim -L$(INET_ROOT)/src -lINET -L$(INET_OMNETPP)lib -loppsim \
	    -Wl,-rpath,$(abspath src) -Wl,-rpath,$(abspath $(INET_ROOT)/src) -Wl,-rpath,$(INET_OMNETPP)lib

tidy-inet:
	printf '%s\n' $(INET_SOURCES) | xargs -P $(JOBS) -I{} clang-tidy --quiet {} -- $(INET_FLAGS)

-include $(INET_OBJECTS:.o=.d)
else
inet test-inet tidy-inet:
	@echo "The TCP/IP profiles need OMNeT++ 6 (https://omnetpp.org) and INET 4.5 (https://inet.omnetpp.org)." >&2
	@echo "Install both, with INET in release mode, and source the setenv script of each: they put opp_run" >&2
	@echo "on the PATH and set INET_ROOT. See docs/netpipe.md." >&2
	@exit 2
endif
