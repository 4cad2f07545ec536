"""How to reach a Kafka cluster, and who to be there."""

import logging
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Any

from kafka import KafkaAdminClient
from kafka.errors import KafkaError, SaslAuthenticationFailedError, UnsupportedSaslMechanismError

from connectors.errors import ConnectorError

CONNECT_SECONDS = 10

# kafka-python logs every attempt that it then retries; what fails for good is raised.
logging.getLogger("kafka").setLevel(logging.CRITICAL)


@dataclass(frozen=True)
class Login:
    mechanism: str
    user: str
    password: str = field(repr=False)


@dataclass(frozen=True)
class Cluster:
    bootstrap: str
    tls: ssl.SSLContext | None = None
    login: Login | None = None

    @property
    def servers(self) -> list[str]:
        return [server.strip().removeprefix("kafka://") for server in self.bootstrap.split(",")]

    @property
    def client_options(self) -> dict[str, Any]:
        """For any of kafka-python's clients."""
        protocol = "SSL" if self.tls else "PLAINTEXT"
        options = {"bootstrap_servers": self.servers, "security_protocol": protocol, "ssl_context": self.tls}
        if self.login:
            options |= {
                "security_protocol": f"SASL_{protocol}",
                "sasl_mechanism": self.login.mechanism,
                "sasl_plain_username": self.login.user,
                "sasl_plain_password": self.login.password,
            }
        return options

    @contextmanager
    def admin(self) -> Iterator[KafkaAdminClient]:
        try:
            client = KafkaAdminClient(**self.client_options, bootstrap_timeout_ms=CONNECT_SECONDS * 1000)
        except (SaslAuthenticationFailedError, UnsupportedSaslMechanismError) as error:
            raise ConnectorError(
                "Kafka refused the login; check --kafka-user, --kafka-sasl and UPSTANDER_KAFKA_PASSWORD."
            ) from error
        except (KafkaError, ValueError) as error:
            mend = (
                "check --kafka, and the TLS and login settings"
                if self.tls or self.login
                else ("start one with `make kafka`, or check --kafka")
            )
            raise ConnectorError(f"No Kafka broker answers at {self.bootstrap}; {mend}.") from error
        with closing(client):
            try:
                yield client
            except KafkaError as error:
                raise ConnectorError(
                    f"Kafka at {self.bootstrap} refused a request ({type(error).__name__}); "
                    "check --topic, the broker, and this user's rights."
                ) from error
