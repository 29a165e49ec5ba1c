# make inet       builds src/inet_ext/libcowsim_inet.so against the INET at INET_ROOT
# make tidy-inet  runs clang-tidy on its sources

INET_SOURCES := $(wildcard src/inet_ext/*/*.cc)
INET_OBJECTS := $(INET_SOURCES:src/inet_ext/%.cc=build/inet/%.o)
INET_LIBRARY := src/inet_ext/libcowsim_inet.so
INET_OMNETPP_CONFIG := $(shell opp_configfilepath 2>/dev/null)
INET_OMNETPP := $(dir $(INET_OMNETPP_CONFIG))
INET_FLAGS := -std=c++17 -DNDEBUG -DINET_IMPORT -Isrc -isystem $(INET_ROOT)/src -isystem $(INET_OMNETPP)include
HAS_INET := $(and $(INET_OMNETPP_CONFIG),$(INET_ROOT),$(wildcard $(INET_ROOT)/src/libINET.*))

.PHONY: inet tidy-inet

ifneq ($(HAS_INET),)
inet: omnetpp
	@$(MAKE) --no-print-directory -j $(JOBS) $(INET_LIBRARY)

test: inet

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
inet tidy-inet:
	@echo "The TCP/IP profiles need OMNeT++ 6 (https://omnetpp.org) and INET 4.5 (https://inet.omnetpp.org)." >&2
	@echo "Build INET in release mode with at least the features Ethernet, Ipv4 and TcpInet, then source the" >&2
	@echo "setenv scripts of both: they put opp_run on the PATH and set INET_ROOT. See docs/netpipe.md." >&2
	@exit 2
endif
