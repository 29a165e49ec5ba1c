# Builds src/libfabric.so. In a copy of this folder, say where cowsim is: make COWSIM=/path/to/cowsim
COWSIM ?= ../..
LIBRARY := $(abspath $(COWSIM))/src

.PHONY: all clean
all:
	cd src && opp_makemake -f --make-so -o fabric -O out -I$(LIBRARY) -L$(LIBRARY) '-lcowsim$$(D)'
	$(MAKE) -C src

clean:
	rm -rf out src/out src/Makefile src/libfabric*
