"""Which engine builder talks to."""

from builder.engine import address


def test_podmans_socket_is_taken_only_where_docker_has_none(tmp_path, monkeypatch):
    dockers = tmp_path / "docker.sock"
    podmans = tmp_path / "podman/podman.sock"
    podmans.parent.mkdir()
    podmans.touch()
    monkeypatch.setattr(address, "DOCKER_SOCKET", dockers)
    monkeypatch.setattr(address, "_address_of_context", lambda: f"unix://{dockers}")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    for name in ("DOCKER_HOST", "CONTAINER_HOST"):
        monkeypatch.delenv(name, raising=False)
    assert address.engine_address() == f"unix://{podmans}"
    dockers.touch()
    assert address.engine_address() == f"unix://{dockers}"
    dockers.unlink()
    monkeypatch.setenv("DOCKER_HOST", "unix:///named")
    assert address.engine_address() == "unix:///named"
