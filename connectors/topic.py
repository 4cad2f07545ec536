"""The Kafka topic that posts travel on."""

import logging
from contextlib import closing

import msgspec
from kafka import KafkaAdminClient
from kafka.errors import BrokerResponseError, KafkaError, TopicAlreadyExistsError

from connectors.errors import ConnectorError

CONNECT_SECONDS = 10

# kafka-python logs every attempt that it then retries; what fails for good is raised.
logging.getLogger("kafka").setLevel(logging.CRITICAL)


class Topic(msgspec.Struct, frozen=True):
    bootstrap: str
    name: str
    partitions: int

    @property
    def servers(self) -> list[str]:
        return [server.strip().removeprefix("kafka://") for server in self.bootstrap.split(",")]

    def create(self) -> None:
        """Create it unless it exists, with the cluster's default replication."""
        try:
            admin = KafkaAdminClient(bootstrap_servers=self.servers, bootstrap_timeout_ms=CONNECT_SECONDS * 1000)
            with closing(admin):
                # Looking first needs no right to create topics.
                if self.name not in admin.list_topics():
                    admin.create_topics({self.name: {"num_partitions": self.partitions}}, wait_for_metadata=True)
        except TopicAlreadyExistsError:
            pass
        except BrokerResponseError as error:
            raise ConnectorError(
                f"Kafka refused to create the topic {self.name!r} ({type(error).__name__}); "
                "create it yourself, or check --topic."
            ) from error
        except (KafkaError, ValueError) as error:
            raise ConnectorError(
                f"No Kafka broker answers at {self.bootstrap}; start one with `make kafka`, or check --kafka."
            ) from error
