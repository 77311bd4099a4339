"""librdkafka's mock cluster on loopback, in a process of its own so that it can be stopped."""

import json
import signal
import subprocess
import sys
from contextlib import closing, contextmanager

from confluent_kafka import Consumer, Producer, TopicPartition

from tests.harness.site import ROOT, wait_for

TOPIC = "leaderboard.events"


class Broker:
    def __enter__(self):
        command = [sys.executable, "-m", __name__]
        self.process = subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()
        assert self.address.startswith("127.0.0.1:")
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.communicate()

    @contextmanager
    def stopped(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def read(self):
        """How many messages the topic has had, and the key, partition and event of each one that it still holds."""
        with closing(Consumer({"bootstrap.servers": self.address, "group.id": "test", "log_level": 3})) as consumer:
            partitions = consumer.list_topics(TOPIC, 30).topics[TOPIC].partitions
            marks = {n: consumer.get_watermark_offsets(TopicPartition(TOPIC, n), 30) for n in partitions}
            consumer.assign([TopicPartition(TOPIC, n, low) for n, (low, _) in marks.items()])
            held, messages = sum(high - low for low, high in marks.values()), []

            def all_read():
                messages.extend(consumer.consume(10_000, 0.1))
                return len(messages) >= held

            wait_for(all_read, 120, "the topic's messages")
            total = sum(high for _, high in marks.values())
            return total, [(m.key().decode(), m.partition(), json.loads(m.value())) for m in messages]


if __name__ == "__main__":
    host = Producer({"test.mock.num.brokers": 1, "log_level": 3})
    [broker] = host.list_topics(TOPIC, 30).brokers.values()
    print(f"{broker.host}:{broker.port}", flush=True)
    sys.stdin.read()
