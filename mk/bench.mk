# make bench [BOOKSIM=PROGRAM] [OMNETPP=FOLDER] [LOGGOPSIM=FOLDER] [QUICK=1]   measures speed and scaling; see docs/performance.md

# HTSIM=PROGRAM adds the comparison of docs/infiniband.md; it reaches the benchmark through the environment.
.PHONY: bench
bench: kernel
	@$(CMAKE) --build build/release -j $(JOBS) --target cowsim-oracle -- --no-print-directory
	$(if $(OMNETPP),PATH="$(abspath $(OMNETPP))/bin:$$PATH" $(MAKE) --no-print-directory omnetpp MODE=release)
	$(BIN)/python -m bench $(if $(BOOKSIM),--booksim "$(BOOKSIM)") $(if $(OMNETPP),--omnetpp "$(OMNETPP)") $(if $(LOGGOPSIM),--loggopsim "$(LOGGOPSIM)") $(if $(QUICK),--quick)
