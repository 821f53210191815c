import pytest
from hypothesis import HealthCheck, Phase, settings

from geohex.cli import run

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run the command line in an empty folder. Returns the status, the output and the errors."""
    monkeypatch.chdir(tmp_path)

    def call(*args):
        status = run([str(arg) for arg in args])
        return status, *capsys.readouterr()

    return call
