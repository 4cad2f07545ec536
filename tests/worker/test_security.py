"""TLS and logins, against real servers."""

import shutil

import pytest
import trustme
from cryptography.hazmat.primitives import serialization as s
from kafka.admin import ScramMechanism, UserScramCredentialUpsertion

from connectors.cluster import Cluster
from tests.posts import EXAMPLE, stats
from tests.servers import KafkaServer, RedisServer, free_port

PASSWORD = "open-sesame"


@pytest.fixture(scope="module")
def pems(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("pems"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    trustme.CA().cert_pem.write_to_path(folder / "other-ca.pem")
    for name, identity in (("server", "127.0.0.1"), ("client", "client.test")):
        issued = authority.issue_cert(identity)
        (folder / f"{name}.pem").write_bytes(pkcs8(issued.private_key_pem.bytes()) + issued.cert_chain_pems[0].bytes())
    return folder


def pkcs8(key):
    """The only form of key that Kafka reads."""
    return s.load_pem_private_key(key, None).private_bytes(s.Encoding.PEM, s.PrivateFormat.PKCS8, s.NoEncryption())


@pytest.fixture(scope="module")
def listeners(kafka, pems, tmp_path_factory):
    """The addresses of one broker's SASL and client-certificate listeners."""
    server = KafkaServer(tmp_path_factory.mktemp("kafka"))
    sasl, mutual, controller = (f"127.0.0.1:{free_port()}" for _ in range(3))
    public = f"PLAINTEXT://{server.address},SASL_SSL://{sasl},SSL://{mutual}"
    login = "listener.name.sasl_ssl.{}.sasl.jaas.config=org.apache.kafka.common.security.{} required {};"
    properties = [
        f"listeners={public},CONTROLLER://{controller}",
        f"advertised.listeners={public}",
        "listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,SSL:SSL",
        f"controller.quorum.voters=1@{controller}",
        f"ssl.keystore.type=PEM\nssl.keystore.location={pems / 'server.pem'}",
        f"ssl.truststore.type=PEM\nssl.truststore.location={pems / 'ca.pem'}",
        "listener.name.ssl.ssl.client.auth=required",
        "sasl.enabled.mechanisms=SCRAM-SHA-512,PLAIN",
        login.format("scram-sha-512", "scram.ScramLoginModule", ""),
        login.format("plain", "plain.PlainLoginModule", f'user_worker="{PASSWORD}"'),
    ]
    (server.folder / "extra.properties").write_text("\n".join(properties))
    with server:
        with Cluster(server.address).admin() as admin:
            user = UserScramCredentialUpsertion("worker", ScramMechanism.SCRAM_SHA_512, PASSWORD)
            admin.alter_user_scram_credentials([user])
        yield {"sasl": sasl, "mutual": mutual}


@pytest.fixture
def upstander(upstander, listeners, pems):
    upstander.env |= {"UPSTANDER_KAFKA": listeners["sasl"], "UPSTANDER_KAFKA_CA": str(pems / "ca.pem")}
    upstander.env |= {"UPSTANDER_KAFKA_USER": "worker", "UPSTANDER_KAFKA_PASSWORD": PASSWORD, "UPSTANDER_MODE": "fast"}
    return upstander


@pytest.mark.parametrize("login", ["SCRAM-SHA-512", "PLAIN", "certificate"])
def test_posts_travel_over_tls_with_each_kind_of_login(upstander, listeners, pems, login):
    if login == "certificate":
        upstander.env |= {"UPSTANDER_KAFKA": listeners["mutual"], "UPSTANDER_KAFKA_USER": ""}
        upstander.env["UPSTANDER_KAFKA_CERT"] = str(pems / "client.pem")
    else:
        upstander.env["UPSTANDER_KAFKA_SASL"] = login
    upstander.start("worker")
    [report] = upstander.json("replay", EXAMPLE, "--wait")
    assert stats(upstander)["seen"] == report["sent"] > 0


def test_a_wrong_kafka_password_is_named_and_not_shown(upstander):
    upstander.env["UPSTANDER_KAFKA_PASSWORD"] = "not-the-password"
    done = upstander("replay", EXAMPLE, check=False)
    assert done.returncode and "login" in done.stderr and "not-the-password" not in done.stderr


def test_a_broker_that_another_authority_signed_is_refused(upstander, pems):
    done = upstander("replay", EXAMPLE, "--kafka-ca", pems / "other-ca.pem", check=False)
    assert done.returncode and "TLS" in done.stderr


@pytest.mark.skipif(not shutil.which("redis-server"), reason="the fallback server is built without TLS")
def test_redis_takes_tls_and_a_password(upstander, pems, tmp_path):
    upstander.env["UPSTANDER_KAFKA"], port, key = "", free_port(), str(pems / "server.pem")
    tls = ("--tls-port", str(port), "--tls-cert-file", key, "--tls-key-file", key, "--tls-auth-clients", "no")

    def url(password, authority):
        return f"rediss://:{password}@127.0.0.1:{port}/0?ssl_ca_certs={pems / authority}"

    with RedisServer(tmp_path / "redis", *tls, password=PASSWORD):
        assert upstander.json("replay", EXAMPLE, "--redis", url(PASSWORD, "ca.pem"))[0]["flagged"]
        for wrong, cause in ((url("guess", "ca.pem"), "password"), (url(PASSWORD, "other-ca.pem"), "certificate")):
            done = upstander("queue", "stats", "--redis", wrong, check=False)
            assert done.returncode and cause in done.stderr
            assert "guess" not in done.stderr and PASSWORD not in done.stderr
