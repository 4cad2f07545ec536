#!/usr/bin/env bash
# Runs one Apache Kafka broker on 127.0.0.1, in the foreground. With --fetch, only downloads its jars.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
port=${KAFKA_PORT:-9092}
data=${KAFKA_DATA:-${UPSTANDER_HOME:-$HOME/.upstander}/kafka-$port}
jars=${XDG_CACHE_HOME:-$HOME/.cache}/upstander/kafka-$(cksum <"$here/pom.xml" | cut -d' ' -f1)

for program in java mvn; do
  command -v $program >/dev/null || { echo "Kafka needs Java 25 and Maven; $program is not on PATH." >&2; exit 1; }
done

if [ ! -f "$jars/complete" ]; then
  echo "Fetching Kafka's jars into $jars" >&2
  mvn --batch-mode --quiet --file "$here/pom.xml" dependency:copy-dependencies -DincludeScope=runtime -DoutputDirectory="$jars"
  touch "$jars/complete"
fi
[ "${1:-}" != --fetch ] || exit 0

# The controller takes any free port, so that brokers on neighbouring ports do not collide.
controller=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
mkdir -p "$data"
chmod 700 "$data"
cat >"$data/server.properties" <<END
process.roles=broker,controller
node.id=1
controller.quorum.voters=1@127.0.0.1:$controller
controller.listener.names=CONTROLLER
listeners=PLAINTEXT://127.0.0.1:$port,CONTROLLER://127.0.0.1:$controller
advertised.listeners=PLAINTEXT://127.0.0.1:$port
log.dirs=$data/log
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
group.initial.rebalance.delay.ms=0
END
[ -z "${KAFKA_PROPERTIES:-}" ] || cat "$KAFKA_PROPERTIES" >>"$data/server.properties"

# The optimising compiler would compete with the worker for a core at the start of a stream.
java=(java -Xmx1g -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Dorg.slf4j.simpleLogger.defaultLogLevel=warn -cp "$jars/*")
if [ ! -f "$data/log/meta.properties" ]; then
  "${java[@]}" kafka.tools.StorageTool format --cluster-id upstander-local-kafkaA --config "$data/server.properties" >/dev/null
fi
echo "Kafka starts on 127.0.0.1:$port, with its data in $data. Ctrl-C stops it." >&2
exec "${java[@]}" kafka.Kafka "$data/server.properties"
