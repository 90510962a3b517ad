import pytest

from builder.suites.targets.start import wrapper_in


@pytest.mark.parametrize(
    ("entrypoint", "wrapper"),
    [
        (["/opt/nvidia/nvidia_entrypoint.sh"], ["/opt/nvidia/nvidia_entrypoint.sh"]),
        (["conda", "run", "-n", "env", "python", "serve.py"], ["conda", "run", "-n", "env"]),
        (["/opt/venv/bin/python3.10", "serve.py"], []),
        (["bash", "-lc"], ["bash", "-lc"]),
        (["bash", "-c", '. env/bin/activate; exec "$@"', "--"], ["bash", "-c", '. env/bin/activate; exec "$@"', "--"]),
        (["sh", "-c", ". env/bin/activate && exec python serve.py"], ["sh", "-c", '. env/bin/activate &&  "$0"']),
        (["sh", "-c", "uvicorn main:app"], ["sh", "-c", "uvicorn main:app"]),
    ],
)
def test_only_what_prepares_the_environment_is_run_of_an_entrypoint(entrypoint, wrapper):
    assert wrapper_in(entrypoint) == wrapper
