def hostile_files(marker):
    """Files that run, or break the install, if Python, pip or uv looks at the working directory."""
    code = f"open({str(marker)!r}, 'w').close()\nraise SystemExit('hijacked')\n"
    modules = ("pip", "venv", "github", "sysconfig", "runpy", "sitecustomize", "lld_guard/__init__")
    return {f"{module}.py": code for module in modules} | {
        "uv.toml": "required-version = '==0.0.1'\n",
        "pyproject.toml": "[tool.uv]\nrequired-version = '==0.0.1'\n",
        "requirements.txt": "not a requirement\n",
        ".python-version": "2.7\n",
    }
