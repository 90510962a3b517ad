import pytest

from builder.host.loopback import is_loopback


@pytest.mark.parametrize("host", ["localhost", "LocalHost:5000", "127.0.0.1", "127.0.0.2:80", "[::1]", "[::1]:2375"])
def test_own_address_is_on_loopback(host):
    assert is_loopback(host)


@pytest.mark.parametrize("host", ["", "localhost.invalid", "127.0.0.1.invalid:80", "192.0.2.1", "[2001:db8::1]:80"])
def test_other_address_is_not_however_it_begins(host):
    assert not is_loopback(host)
