"""`upload`, with the hosted service's real client and a mock of the service."""

import pytest

import mock_service
from support import feedstock
from tiny_packages import packed, release, unpacked


@pytest.fixture
def service(tmp_path):
    with mock_service.running(tmp_path / "service") as running:
        yield running


def names(*folders):
    return {f"{path.parent.name}/{path.name}" for folder in folders for path in folder.glob("*/*.conda")}


def upload(service, *folders, status=0, **variables):
    done = feedstock("upload", "--wait=0", "--from", *folders, status=status, **service.variables() | variables)
    assert mock_service.TOKEN not in done.said
    return done.said


def test_a_release_appears_at_once_or_not_at_all(service, tmp_path):
    first = [release(tmp_path / backend, "1.0", [backend]) for backend in ("cpu", "cuda12")]
    assert "nothing was uploaded" in upload(service, *first, BINSTAR_TOKEN="")
    assert "Check BINSTAR_TOKEN" in upload(service, *first, status=1, BINSTAR_TOKEN="revoked")
    assert "A solver gives each kind of machine its build" in upload(service, *first)
    assert service.views == [set(), names(*first)]

    said = upload(service, release(tmp_path / "half", "2.0", ["cpu"]), status=1)
    assert "Nothing was uploaded" in said
    assert "no cuda12 build" in said

    second = release(tmp_path / "second", "2.0")
    service.room = sum(record["size"] for record in service.records.values()) + 3000
    assert "is full. Remove an old release" in upload(service, second, status=1)
    assert names(second) & service.records.keys() - names(*first)  # some got there, and took up room
    assert service.labels == {name: {"main"} for name in names(*first)}

    service.room = 1 << 40
    upload(service, second)
    assert service.views == [set(), names(*first), names(*first, second)]


def test_a_set_that_cannot_be_installed_stays_hidden(service, tmp_path):
    folder = release(tmp_path / "new", "1.0")
    next(folder.glob("*/jax-cuda12-pjrt-*")).unlink()
    assert "cuda129_py312_wheel_h0000000_2000.conda cannot be installed" in upload(service, folder, status=1)
    assert (service.views, service.labels) == ([set()], {})


def test_the_solver_tells_when_users_do_not_get_what_was_meant(service, tmp_path):
    folder = release(tmp_path / "new", "1.0")
    outranking = {"name": "jaxlib", "version": "1.0", "build": "cpu_py312_source_h0000000_9000"}
    packed(unpacked(tmp_path / "root", **outranking, depends=["jaxlib-core"]), folder)
    assert "`jax` gives 1.0 cpu_py312_source_h0000000_9000, and not cuda12 1.0" in upload(service, folder, status=1)
