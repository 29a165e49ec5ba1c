# make bench [ONLY=PARTS] [ROUNDS=N] [QUICK=1] [RELEASED=FOLDER] [BOOKSIM=PROGRAM] [OMNETPP=FOLDER] ...
#   measures speed and scaling; docs/performance.md lists the parts and the peers.

# The variables reach the benchmark through the environment.
.PHONY: bench
bench: kernel
	@$(CMAKE) --build build/release -j $(JOBS) --target cowsim-oracle -- --no-print-directory
	$(if $(OMNETPP),PATH="$(abspath $(OMNETPP))/bin:$$PATH" $(MAKE) --no-print-directory omnetpp MODE=release)
	$(BIN)/python -m bench
