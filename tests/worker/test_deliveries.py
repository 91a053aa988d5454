"""The address check is a pure function, so these tests connect to nothing."""

from ipaddress import ip_network

import pytest

from haulsight.worker.deliveries import is_allowed


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "192.168.0.9", "169.254.1.1", "100.64.0.1", "0.0.0.0"),
        *("224.0.0.1", "::1", "fe80::1", "fd00::1", "::ffff:10.1.2.3", "64:ff9b::a01:203"),
    ],
)
def test_private_addresses_are_refused(address):
    assert not is_allowed(address, [])


def test_the_operator_can_allow_one_network():
    allowed = [ip_network("10.1.0.0/16")]
    assert [is_allowed(each, allowed) for each in ("10.1.2.3", "10.2.0.1", "9.9.9.9")] == [
        True,
        False,
        True,
    ]
