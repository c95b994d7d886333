#!/usr/bin/env bash
# Starts and stops a Kafka broker and a search server for development and tests,
# without Docker, on 127.0.0.1 only. Data survives "down"; remove the state
# folder to start afresh.
#
#   LOCAL_SEARCH                 elasticsearch (default) or opensearch
#   LOCAL_SEARCH_PORT            9200
#   LOCAL_SEARCH_JAVA_OPTS       in place of ours, which favour a quick start over speed
#   LOCAL_KAFKA_PORT             9092
#   LOCAL_KAFKA_CONTROLLER_PORT  the Kafka port plus one
#   LOCAL_KAFKA_TOPICS           the topics to create: "news forum"
#   LOCAL_KAFKA_PROPERTIES       a file of broker settings that override ours
#   LOCAL_STATE                  the folder for data, logs and process ids
set -euo pipefail

# shellcheck source=deploy/local/install.sh
. "$(dirname "$0")/install.sh"

flavour=${LOCAL_SEARCH:-elasticsearch}
search_port=${LOCAL_SEARCH_PORT:-9200}
kafka_port=${LOCAL_KAFKA_PORT:-9092}
controller_port=${LOCAL_KAFKA_CONTROLLER_PORT:-$((kafka_port + 1))}
# Not under the cache: root's search server runs as nobody, who cannot enter root's home.
state=$(realpath -m "${LOCAL_STATE:-${TMPDIR:-/tmp}/factmill-servers-$(id -u)}")
light_jvm=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData)
start_seconds=300

port_of() { if [[ $1 == kafka ]]; then echo "$kafka_port"; else echo "$search_port"; fi; }

listening() { (exec 3<>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }

# A process id may have been reused since it was stored, so the command line must name our folder.
running() {
	[[ -f $state/$1/pid ]] && grep -qaF "$state/$1/" "/proc/$(<"$state/$1/pid")/cmdline" 2>/dev/null
}

launch() {
	local server=$1
	shift
	# A session of its own lets the server outlive the terminal, and lets stop signal all its processes.
	setsid "$@" </dev/null >>"$state/$server/log" 2>&1 9>&- &
	echo $! >"$state/$server/pid"
}

kafka_tool() {
	"$java" -Xmx128m "${light_jvm[@]}" -cp "$kafka_home/*" "$@" >>"$state/kafka/log" 2>&1 ||
		fail "$1 failed; see $state/kafka/log"
}

start_kafka() {
	install_kafka
	local properties=$state/kafka/server.properties
	cat - "${LOCAL_KAFKA_PROPERTIES:-/dev/null}" >"$properties" <<-END
		process.roles=broker,controller
		node.id=1
		controller.quorum.voters=1@127.0.0.1:$controller_port
		controller.listener.names=CONTROLLER
		listeners=PLAINTEXT://127.0.0.1:$kafka_port,CONTROLLER://127.0.0.1:$controller_port
		advertised.listeners=PLAINTEXT://127.0.0.1:$kafka_port
		log.dirs=$state/kafka/data
		offsets.topic.replication.factor=1
		offsets.topic.num.partitions=1
		transaction.state.log.replication.factor=1
		transaction.state.log.min.isr=1
		transaction.state.log.num.partitions=1
		group.initial.rebalance.delay.ms=0
		message.max.bytes=5242880
		log.cleaner.dedupe.buffer.size=8388608
	END
	if [[ ! -f $state/kafka/data/meta.properties ]]; then
		kafka_tool kafka.tools.StorageTool format --cluster-id ZmFjdG1pbGwtbG9jYWwtMQ --config "$properties"
	fi
	launch kafka "$java" -Xms128m -Xmx512m "${light_jvm[@]}" -Djava.net.preferIPv4Stack=true \
		-Dorg.slf4j.simpleLogger.defaultLogLevel=warn -Dorg.slf4j.simpleLogger.showDateTime=true \
		-cp "$kafka_home/*" kafka.Kafka "$properties"
}

kafka_ready() {
	listening "$kafka_port" || return 1
	local topic
	for topic in ${LOCAL_KAFKA_TOPICS-news forum}; do
		[[ -d $state/kafka/data/$topic-0 ]] || kafka_tool org.apache.kafka.tools.TopicCommand \
			--bootstrap-server "127.0.0.1:$kafka_port" --create --if-not-exists --topic "$topic" --partitions 4
	done
}

start_search() {
	"install_$flavour"
	# The server writes inside its own folder, so each state folder has a copy.
	local home=$state/search/$flavour java_home=${java%/bin/java} as_user=()
	[[ -d $home ]] || { rm -rf "$home.part" && cp -RL "$search_home" "$home.part" && mv "$home.part" "$home"; }
	mkdir -p "$home"/{plugins,logs,tmp}
	cat >"$home/config/$flavour.yml" <<-END
		cluster.name: factmill-local
		discovery.type: single-node
		network.host: 127.0.0.1
		http.port: $search_port
		cluster.routing.allocation.disk.threshold_enabled: false
		# The serial collector lets garbage fill the heap, for which the server would refuse every request.
		indices.breaker.total.use_real_memory: false
	END
	[[ $flavour == opensearch ]] || printf '%s\n' 'xpack.security.enabled: false' >>"$home/config/$flavour.yml"
	sed -i -E '/G1|InitiatingHeapOccupancy|-Xlog:gc|^-Xm[sx]|HeapDump/d' "$home/config/jvm.options"

	if ((EUID == 0)); then # Both servers refuse to run as root.
		as_user=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
		chown -R nobody "$home"
		"${as_user[@]}" test -r "$home/bin/$flavour" ||
			fail "the user nobody cannot enter $state; set LOCAL_STATE to a folder under /tmp"
		if ! "${as_user[@]}" test -x "$java"; then
			[[ -d $state/search/java ]] || cp -RL "$java_home" "$state/search/java"
			java_home=$state/search/java
		fi
	fi
	local prefix=OPENSEARCH
	[[ $flavour == opensearch ]] || prefix=ES
	launch search "${as_user[@]}" env -i -C "$home" PATH=/usr/bin:/bin "${prefix}_JAVA_HOME=$java_home" \
		"${prefix}_TMPDIR=$home/tmp" "${prefix}_JAVA_OPTS=${LOCAL_SEARCH_JAVA_OPTS:--Xms512m -Xmx512m ${light_jvm[*]}}" \
		CLI_JAVA_OPTS=-XX:TieredStopAtLevel=1 bash "$home/bin/$flavour"
}

search_ready() (
	exec 3<>"/dev/tcp/127.0.0.1/$search_port" || exit
	printf 'GET /_cluster/health?wait_for_status=yellow&timeout=5s HTTP/1.0\r\n\r\n' >&3
	read -r -t 10 _ status _ <&3 && [[ $status == 200 ]]
) 2>/dev/null

up() {
	local server deadline
	for server; do
		running "$server" && continue
		if listening "$(port_of "$server")"; then
			fail "another program uses port $(port_of "$server"); stop it, or set LOCAL_${server^^}_PORT"
		fi
		mkdir -p "$state/$server"
		"start_$server"
	done
	deadline=$((SECONDS + start_seconds))
	for server; do
		until "${server}_ready"; do
			sleep 0.5
			if ! running "$server" || ((SECONDS > deadline)); then
				tail -n 20 "$state/$server/log" >&2
				fail "$server did not start on port $(port_of "$server"); see $state/$server/log"
			fi
		done
		echo "$server is up on 127.0.0.1:$(port_of "$server") (data and log in $state/$server)" >&2
	done
}

down() {
	local server deadline=$((SECONDS + 60))
	for server; do
		if running "$server"; then kill -TERM -- "-$(<"$state/$server/pid")"; fi
	done
	for server; do
		while running "$server"; do
			((SECONDS < deadline)) || kill -KILL -- "-$(<"$state/$server/pid")"
			sleep 0.2
		done
		rm -f "$state/$server/pid"
	done
}

[[ $* =~ ^(up|down)(\ (kafka|search))?$ ]] || fail "usage: $0 up|down [kafka|search]"
[[ $flavour =~ ^(elasticsearch|opensearch)$ ]] || fail "LOCAL_SEARCH is $flavour; use elasticsearch or opensearch"
(($# == 2)) || set -- "$1" kafka search

umask 022
mkdir -p "$state"
[[ -O $state ]] || fail "$state belongs to another user; set LOCAL_STATE to a folder of your own"
exec 9>"$state/lock"
flock 9
"$@"
