import uuid
from contextlib import closing

import pytest
from kafka import KafkaConsumer, TopicPartition

from connectors import record
from connectors.batch import Stamper
from connectors.cluster import Cluster
from connectors.errors import ConnectorError
from connectors.post import Post
from connectors.producer import OPEN_RECORDS, KafkaSink
from connectors.topic import Topic


@pytest.fixture
def topic(kafka):
    return Topic(Cluster(kafka), f"posts-{uuid.uuid4().hex}", partitions=2)


def batches_in(topic):
    partitions = [TopicPartition(topic.name, number) for number in range(topic.partitions)]
    with closing(KafkaConsumer(bootstrap_servers=topic.cluster.servers, auto_offset_reset="earliest")) as consumer:
        consumer.assign(partitions)
        messages = [next(consumer) for _ in range(sum(consumer.end_offsets(partitions).values()))]
    return [record.unpack(message.value, dict(message.headers), "", "default") for message in messages]


def test_posts_reach_a_new_topic_many_to_a_record(topic):
    posts = [Post(f"post {number}", str(number)) for number in range(1200)]
    with KafkaSink(topic, Stamper("trial")) as sink:
        sink.send(posts)
        sink.flush()
    batches = batches_in(topic)
    assert len({batch.id for batch in batches}) == 3
    assert {batch.queue for batch in batches} == {"trial"}
    assert sorted((post for batch in batches for post in batch.posts), key=lambda post: int(post.id)) == posts


def test_a_post_too_large_for_a_record_is_counted_and_the_rest_go_on(topic):
    with KafkaSink(topic, Stamper("default")) as sink:
        sink.send([Post("a", "1"), Post("b", "2", context="c" * record.MAX_RECORD_BYTES), Post("d", "3")])
        sink.flush()
    assert sink.refused == 1
    assert sorted(post.id for batch in batches_in(topic) for post in batch.posts) == ["1", "3"]


def test_a_broker_that_stops_answering_holds_the_sender_back_and_then_fails_it(topic, kafka_server):
    with KafkaSink(topic, Stamper("default"), delivery_seconds=4) as sink:
        sink.send([Post("first", "0")])
        sink.flush()
        with kafka_server.frozen(), pytest.raises(ConnectorError, match="did not confirm"):
            for taken in range(10 * OPEN_RECORDS):
                sink.send([Post("more", str(taken))])
    assert taken == OPEN_RECORDS
