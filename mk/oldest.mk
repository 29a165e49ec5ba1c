# make test-oldest [TESTS=PATH...]   installs the lowest version allowed of each dependency, and runs the tests

OLDEST := build/oldest
TESTS ?= tests --ignore tests/project/test_installing.py

.PHONY: test-oldest

$(OLDEST)/installed: pyproject.toml
	$(PYTHON) -m venv --clear $(OLDEST)
	$(OLDEST)/bin/python tests/project/requirements.py > $(OLDEST)/lowest.txt
	$(OLDEST)/bin/python -m pip install --quiet --disable-pip-version-check --config-settings wheel.cmake=false \
	    --constraint $(OLDEST)/lowest.txt -e '.[test]'
	touch $@

test-oldest: test-programs $(OLDEST)/installed
	$(OLDEST)/bin/python -m pytest -n $(JOBS) $(TESTS)
