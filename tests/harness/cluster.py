"""Real Redis servers on loopback: one node, a primary with a replica, or a three-primary Cluster.

Use each in a `with`. `env` holds the variables that point a site at it.
"""

import shutil
import signal
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.harness.site import free_port, wait_for

SLOTS = 16_384
HOST = "127.0.0.1"


class Node:
    def __init__(self, directory, **settings):
        self.directory = Path(directory)
        self.directory.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"redis://{HOST}:{self.port}"
        self.env = {"REDIS_URL": self.url}
        self.settings = {"bind": HOST, "port": self.port, "save": "", "repl_diskless_sync_delay": 0, **settings}
        self.client = redis.Redis(
            HOST, self.port, socket_timeout=10, retry=Retry(NoBackoff(), 1), protocol=2, decode_responses=True
        )
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()
        self.client.close()

    def start(self):
        program = shutil.which("redis-server") or shutil.which("valkey-server")
        words = [word for name, value in self.settings.items() for word in (f"--{name.replace('_', '-')}", str(value))]
        with (self.directory / "redis.log").open("a") as log:
            self.process = subprocess.Popen([program, *words], cwd=self.directory, stdout=log, stderr=log)
        wait_for(self.answers, what=f"Redis; see {log.name}")
        return self

    def answers(self):
        try:
            return self.client.ping()
        except redis.ConnectionError:
            return False

    @property
    def is_running(self):
        return self.process.poll() is None

    def kill(self):
        self.process.kill()
        self.process.wait()

    @contextmanager
    def killed(self):
        self.kill()
        try:
            yield
        finally:
            self.start()

    @contextmanager
    def paused(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    @property
    def is_primary(self):
        return self.client.info("replication")["role"] == "master"

    def wait_until_level_with(self, primary):
        def level():
            ahead, own = primary.client.info("replication"), self.client.info("replication")
            return own.get("master_link_status") == "up" and own["master_repl_offset"] >= ahead["master_repl_offset"]

        wait_for(level, what="the replica to catch up")

    def cluster(self, *words):
        """The plain reply to a CLUSTER command."""
        return self.client.execute_command("CLUSTER", *words)


class Servers:
    def __enter__(self):
        with ExitStack() as stack:
            for node in self.nodes:
                stack.enter_context(node)
            self.connect()
            self.running = stack.pop_all()
        return self

    def __exit__(self, *error):
        self.running.close()


class Replicated(Servers):
    def __init__(self, directory):
        self.nodes = self.primary, self.replica = Node(Path(directory) / "primary"), Node(Path(directory) / "replica")
        self.url = self.primary.url
        self.env = {"REDIS_URL": self.url, "REDIS_REPLICA_URLS": self.replica.url}

    def connect(self):
        self.replica.client.replicaof(HOST, self.primary.port)
        self.replica.wait_until_level_with(self.primary)


class Cluster(Servers):
    """With `replicas`, each primary has one. A primary that is silent for `patience` seconds is replaced."""

    def __init__(self, directory, *, replicas=False, patience=15):
        settings = {
            "cluster_enabled": "yes",
            "cluster_node_timeout": patience * 1000,
            "cluster_replica_validity_factor": 0,
            "cluster_allow_replica_migration": "no",
        }
        self.nodes = [
            Node(Path(directory) / f"node-{index}", cluster_port=free_port(), **settings)
            for index in range(6 if replicas else 3)
        ]
        self.url = self.nodes[0].url
        others = ",".join(f"{HOST}:{node.port}" for node in self.nodes[1:])
        self.env = {"REDIS_URL": self.url, "REDIS_CLUSTER": "true", "REDIS_CLUSTER_NODES": others}

    def connect(self):
        for index, node in enumerate(self.nodes[:3]):
            node.cluster("ADDSLOTSRANGE", index * SLOTS // 3, (index + 1) * SLOTS // 3 - 1)
            node.cluster("SET-CONFIG-EPOCH", index + 1)
        for index, node in enumerate(self.nodes):
            for other in self.nodes[:index]:
                node.cluster("MEET", HOST, other.port, other.settings["cluster_port"])
        self.wait_until_whole()
        for primary, replica in zip(self.nodes, self.nodes[3:], strict=False):
            replica.cluster("REPLICATE", primary.cluster("MYID"))
        self.wait_until_replicated()

    def wait_until_whole(self):
        """Until every node knows every other, and all slots are served."""

        def whole(node):
            table = node.cluster("NODES")
            met = table.count("\n") == len(self.nodes) and "handshake" not in table and "fail" not in table
            return met and "cluster_state:ok" in node.cluster("INFO")

        wait_for(lambda: all(map(whole, self.nodes)), 60, "the cluster to form")

    def wait_until_replicated(self):
        count = len(self.nodes) - 3
        wait_for(lambda: all(node.cluster("NODES").count("slave") == count for node in self.nodes), 60, "the replicas")
        for primary in self.primaries if count else []:
            self.replica_of(primary).wait_until_level_with(primary)

    @property
    def primaries(self):
        return [node for node in self.nodes if node.is_running and node.is_primary]

    def replica_of(self, primary):
        running = (node for node in self.nodes if node.is_running)
        return next(node for node in running if node.client.info("replication").get("master_port") == primary.port)

    def owner(self, slot):
        ranges = self.primaries[0].cluster("SLOTS")
        port = next(primary[1] for first, last, primary, *_ in ranges if first <= slot <= last)
        return next(node for node in self.nodes if node.port == port)

    def move_slot(self, slot, target, between=lambda: None):
        """As `redis-cli --cluster reshard` does it. `between` is called while the slot's keys are on two nodes."""
        source = self.owner(slot)
        target.cluster("SETSLOT", slot, "IMPORTING", source.cluster("MYID"))
        source.cluster("SETSLOT", slot, "MIGRATING", target.cluster("MYID"))
        while keys := source.cluster("GETKEYSINSLOT", slot, 2):
            source.client.migrate(HOST, target.port, keys, 0, 10_000)
            between()
        for node in dict.fromkeys([target, source, *self.primaries]):
            node.cluster("SETSLOT", slot, "NODE", target.cluster("MYID"))

    def flush(self):
        for node in self.primaries:
            node.client.flushall()
