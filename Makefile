# Needs Python, git and make. Everything else goes into .tools and .venv, at the versions in uv.lock.
PYTHON ?= python3
UV := .tools/uv/bin/uv
BIN := .venv/bin
READY := .venv/.synced
EXPORT := $(UV) export --quiet --frozen --no-emit-project --no-header --no-annotate
TEST_TOOLS := cmarkgfm|hypothesis|jsonschema|pytest|pytest-xdist|pyyaml|responses|syrupy
PINNED_UV := --quiet --disable-pip-version-check --require-hashes --only-binary :all: -r bootstrap/uv.txt
# The folder that the real agents are installed in, and the versions that the guide names.
AGENTS ?= .tools/agents
AGENT_PACKAGES ?= @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 @google/gemini-cli@0.72.0 @github/copilot@1.0.102
# Without bytecode, every process that a test starts compiles all of its libraries again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help install demo test test-floors test-agents lint format docs lock lint-workflows act check-api check-install pictures clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-16s%s\n", $$1, $$2 }' Makefile

install: $(READY) ## Set up .venv

demo: $(READY) ## Watch the bot at work on a small example
	@$(BIN)/lld-guard demo

test: $(READY) ## Run the tests; ARGS goes to pytest
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

test-floors: $(UV) ## Run the tests with the oldest version of each dependency that pyproject.toml allows
	$(UV) venv --quiet --clear --python $(PYTHON) .tools/floors
	$(EXPORT) --only-group dev --no-hashes | grep -E '^($(TEST_TOOLS))==' > .tools/floors/tools.txt
	$(UV) pip install --quiet --python .tools/floors --resolution lowest-direct -e . -r .tools/floors/tools.txt
	.tools/floors/bin/pytest $(or $(ARGS),-n auto)

test-agents: $(READY) ## Run the hooks in the real agents (needs Linux, root, npm and tmux); ARGS goes to pytest
	npm install --silent --ignore-scripts --prefix $(AGENTS) $(AGENT_PACKAGES)
	tests/real_agents/isolated.sh $(AGENTS) $(ARGS)

lint: $(READY) ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src bootstrap
	$(BIN)/lint-imports --no-cache --no-logo

format: $(READY) ## Format the code and apply ruff's safe fixes
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

docs: $(READY) ## Write the parts of the manual and of the plugin that come from the code
	$(BIN)/python -m scripts.reference

# The action leaves out cryptography: PyGithub needs it only to sign in as an App, and Intel Macs get no wheel.
lock: $(UV) ## Update uv.lock and the action's exports of it; ARGS goes to uv lock
	$(UV) lock $(ARGS)
	$(EXPORT) --no-default-groups --prune cryptography --output-file bootstrap/requirements.txt
	$(EXPORT) --only-group bootstrap --output-file bootstrap/uv.txt

lint-workflows: $(READY) ## Lint action.yml, the workflows and the examples (needs actionlint)
	$(UV) run --quiet --frozen --group workflows python -m scripts.lint_workflows

act: $(READY) ## Run action.yml under act against the fake GitHub (needs Linux and act)
	$(BIN)/python -m scripts.run_under_act

check-api: $(READY) ## Compare the host and the fake with GitHub's API description (needs npm)
	npm install --silent --no-save --ignore-scripts --prefix .tools/octokit \
		@octokit/openapi@24.0.0 @octokit/graphql-schema@16.0.0 @octokit/webhooks-examples@7.6.1
	$(BIN)/python -m scripts.check_api .tools/octokit/node_modules/@octokit

check-install: $(READY) ## Run the demo from a built wheel and from a git URL, outside the checkout
	$(BIN)/python -m scripts.check_install

pictures: $(READY) ## Render the README's picture and the golden texts (needs npm and chromium)
	npm install --silent --no-save --ignore-scripts --prefix .tools/css github-markdown-css@5
	$(BIN)/python -m scripts.render_pages .tools/css/node_modules/github-markdown-css

clean: ## Remove the environment and the tools
	rm -rf .venv .tools dist

# Some systems ship Python without pip, and others without venv.
$(UV): bootstrap/uv.txt
	@rm -rf .tools/uv
	@if $(PYTHON) -m pip --version >/dev/null 2>&1; then \
		PIP_ROOT_USER_ACTION=ignore $(PYTHON) -m pip install --target .tools/uv $(PINNED_UV); \
	else \
		$(PYTHON) -m venv .tools/uv && .tools/uv/bin/pip install $(PINNED_UV); \
	fi
	@touch $@

$(READY): $(UV) pyproject.toml uv.lock
	$(UV) sync --quiet --frozen --inexact
	@touch $@
