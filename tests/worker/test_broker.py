import ssl

from haulsight.worker.broker import celery_app


def test_a_tls_broker_has_its_certificate_checked():
    """Only the settings are read: nothing is connected to."""
    assert (
        celery_app("rediss://127.0.0.1").connection_for_write().ssl["ssl_cert_reqs"]
        == ssl.CERT_REQUIRED
    )
    assert not celery_app("redis://127.0.0.1").connection_for_write().ssl
