PYTHON ?= python3
VENV ?= .venv
CONSTRAINTS ?= constraints.txt
BIN := $(VENV)/bin
# A Java that `make` installed wins over the machine's.
# It is looked for by the shell, since make would not see a folder that appeared during its run.
WITH_JAVA = for home in "$(CURDIR)"/.jdk/* "$(CURDIR)"/.jdk/*/Contents/Home; do \
	[ -x "$$home/bin/java" ] && export JAVA_HOME="$$home"; done;
# Test processes share the cores, where spinning OpenMP threads would waste minutes.
PYTEST = OMP_NUM_THREADS=1 $(BIN)/pytest -q

.PHONY: demo test test-quick test-without-spark test-classic test-connect test-slow test-oldest lint stub bench reproduce java

demo: $(VENV)/installed java
	$(BIN)/python conf/demo/shop_data.py out/demo
	@$(WITH_JAVA) $(BIN)/catspark run conf/demo/shop.yaml
	@$(WITH_JAVA) $(BIN)/catspark apply conf/demo/shop.yaml

# The three suites are disjoint and run concurrently, so no core idles while one of them waits for its JVM.
test: $(VENV)/installed-dev java
	@$(MAKE) --no-print-directory -j3 test-classic test-connect test-without-spark

test-quick: $(VENV)/installed-dev
	@$(PYTEST) -n auto --dist worksteal -m "not spark and not install" $(ARGS)

# At low priority, these tests use the time in which a Spark suite waits or has finished.
test-without-spark:
	@$(WITH_JAVA) nice env $(PYTEST) -m "not spark" $(ARGS)

test-classic:
	@$(WITH_JAVA) $(PYTEST) -m spark $(ARGS)

test-connect:
	@$(WITH_JAVA) $(PYTEST) --connect $(ARGS)

test-slow: $(VENV)/installed-dev $(VENV)/airflow/installed java
	@$(WITH_JAVA) $(BIN)/pytest -q -o faulthandler_timeout=3600 tests/slow $(ARGS)

# Spark 4.0 does not start on Java 25, so JAVA_HOME must name 17 or 21.
test-oldest: $(VENV)/oldest/installed
	$(VENV)/oldest/bin/pytest -q tests/encoders/test_contract.py tests/jobs/csv_input tests/jobs/readers $(ARGS)

# Without the dev extra, whose libraries need newer versions than catspark does.
$(VENV)/oldest/installed: setup.cfg tests/oldest.txt
	python3.12 -m venv $(VENV)/oldest
	$(VENV)/oldest/bin/pip install -q -c tests/oldest.txt -e '.[spark,delta,torch,text,gensim]' chispa pytest
	touch $@

$(VENV)/airflow/installed:
	$(PYTHON) -m venv $(VENV)/airflow
	$(VENV)/airflow/bin/pip install -q apache-airflow apache-airflow-providers-apache-spark apache-airflow-providers-databricks
	touch $@

bench: $(VENV)/installed-dev java
	@$(WITH_JAVA) $(BIN)/python benchmarks/run.py $(ARGS)

reproduce: $(VENV)/installed-dev
	$(BIN)/python benchmarks/quality/reproduce.py $(ARGS)

stub: $(VENV)/installed-dev
	$(BIN)/python scripts/generate_stub.py

# mypy and import-linter must see the checkout under its package name.
lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p $(VENV)/typed && ln -sfn "$(CURDIR)" $(VENV)/typed/catspark
	cd $(VENV)/typed && ../bin/mypy --config-file catspark/pyproject.toml \
		-m catspark -p catspark.models -p catspark.encoders -p catspark.jobs
	cd $(VENV)/typed && ../bin/lint-imports --no-cache catspark/pyproject.toml

$(VENV)/installed: setup.cfg $(CONSTRAINTS)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -c $(CONSTRAINTS) -e '.[spark,delta]'
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/pip install -q -c $(CONSTRAINTS) -e '.[spark,delta,torch,text,dev]'
	deploy/install-gensim.sh $(BIN)/python
	touch $@

java: $(VENV)/installed
	@$(WITH_JAVA) "$${JAVA_HOME:+$$JAVA_HOME/bin/}java" -version 2>&1 | grep -Eq 'version "(2[5-9]|[3-9][0-9])' \
	|| { echo "Installing Java 25 into .jdk" && $(BIN)/pip install -q install-jdk \
		&& $(BIN)/python -c "import jdk; jdk.install('25', jre=True, path='.jdk')" 2>/dev/null; } \
	|| { echo "This needs Java 25 or later. Run: $(INSTALL_JAVA)"; exit 1; }

INSTALL_JAVA = $(if $(filter Darwin,$(shell uname)),brew install --cask temurin@25,sudo apt-get install openjdk-25-jre-headless)
