from pathlib import Path

import yaml

ACTION = yaml.safe_load((Path(__file__).parents[2] / "action.yml").read_bytes())
INSTALL, GUARD = ACTION["runs"]["steps"]


def test_the_public_names():
    inputs = "token paths config lineage fail-on logs outcome name working-directory python"
    outputs = "status errors warnings attempt breaker reason report agent-prompt lineage"
    assert (" ".join(ACTION["inputs"]), " ".join(ACTION["outputs"])) == (inputs, outputs)


def test_every_input_is_handed_over():
    """A runner sets no INPUT_ variables for composite steps. act does, and would hide a gap."""
    handed = {
        name: value for name, value in (INSTALL["env"] | GUARD["env"]).items() if name.startswith("INPUT_")
    }
    assert handed == {
        f"INPUT_{name.upper().replace('-', '_')}": f"${{{{ inputs.{name} }}}}" for name in ACTION["inputs"]
    }


def test_every_output_is_handed_back():
    for name, output in ACTION["outputs"].items():
        assert output["value"].startswith(f"${{{{ steps.{GUARD['id']}.outputs.{name} ")


def test_no_default_overrides_the_settings_or_the_mode():
    defaults = {name: spec["default"] for name, spec in ACTION["inputs"].items() if spec["default"]}
    assert defaults == {"token": "${{ github.token }}", "fail-on": "error", "working-directory": "."}


def test_only_the_last_step_has_the_token():
    assert list(INSTALL["env"]) == ["INPUT_PYTHON"]


def test_nothing_is_pasted_into_a_script_and_no_other_action_runs():
    for step in (INSTALL, GUARD):
        assert step["shell"] == "bash"
        assert "${{" not in step["run"]
