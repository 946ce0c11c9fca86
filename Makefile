PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
CATALOG := dashboard/locale/zh_Hans/LC_MESSAGES/django

.PHONY: run test lint install messages bench

run: install
	@exec $(BIN)/python manage.py serve --port $(PORT)

test: lint
	$(BIN)/pytest -n 2 --dist loadfile

lint: install .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

install: .venv/.installed $(CATALOG).mo

messages: .venv/.installed
	$(BIN)/python -m scripts.messages

bench: install
	$(BIN)/python -m scripts.bench

.venv/.installed: requirements.txt
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "CityStrata needs Python 3.11 or newer.")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/.dev: requirements-dev.txt .venv/.installed
	$(BIN)/pip install -r requirements-dev.txt
	touch $@

# Not `pybabel compile`, which takes "80% range" for a placeholder. A test checks the real ones.
$(CATALOG).mo: $(CATALOG).po | .venv/.installed
	$(BIN)/python -c 'from babel.messages import mofile, pofile; mofile.write_mo(open("$@", "wb"), pofile.read_po(open("$<", "rb")))'
