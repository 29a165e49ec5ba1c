# Builds src/librequestreply.so, which needs only OMNeT++.
.PHONY: all clean
all:
	cd src && opp_makemake -f --make-so -o requestreply -O out
	$(MAKE) -C src

clean:
	rm -rf out src/out src/Makefile src/librequestreply*
