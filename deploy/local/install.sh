# shellcheck shell=bash disable=SC2034
# Installs the local servers into the user's cache. servers.sh sources this file;
# the functions set $java, $kafka_home and $search_home.

kafka_version=4.1.1
elasticsearch_version=8.19.7
opensearch_version=3.5
cache=${XDG_CACHE_HOME:-$HOME/.cache}/factmill

fail() {
	echo "servers.sh: $*" >&2
	exit 1
}

# once FOLDER COMMAND... fills a folder, unless an earlier call finished doing so.
once() {
	local folder=$1
	shift
	[[ -f $folder/.installed ]] && return
	mkdir -p "$cache"
	(
		flock 8
		[[ -f $folder/.installed ]] && exit
		echo "installing ${folder##*/} into $cache" >&2
		rm -rf "$folder"
		"$@" >&2
		touch "$folder/.installed"
	) 8>"$folder.lock"
}

conda_create() {
	local folder=$1 conda
	shift
	conda=$(type -P micromamba mamba conda | head -n 1) || true
	[[ -n $conda ]] || fail "cannot install $*: put micromamba, mamba or conda on PATH, or install Java 17+ and Maven"
	"$conda" create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@"
}

java_property() { java -XshowSettings:properties -version 2>&1 | sed -n "s/^ *$1 = //p"; }

find_java() {
	[[ -z ${java:-} ]] || return 0
	local version
	version=$(java_property java.specification.version) || true
	if [[ $version =~ ^[0-9]+$ ]] && ((version >= 17)); then
		java=$(java_property java.home)/bin/java
	else
		once "$cache/openjdk-21" conda_create "$cache/openjdk-21" openjdk=21
		java=$cache/openjdk-21/lib/jvm/bin/java
	fi
}

maven_dependency() {
	local goal=$1 mvn=mvn
	shift
	if ! type -P mvn >/dev/null; then
		once "$cache/maven" conda_create "$cache/maven" maven
		mvn=$cache/maven/bin/mvn
	fi
	JAVA_HOME=${java%/bin/java} MAVEN_OPTS="${MAVEN_OPTS:-} -XX:TieredStopAtLevel=1" \
		"$mvn" --batch-mode --quiet "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:$goal" "$@"
}

install_kafka() {
	find_java
	kafka_home=$cache/kafka-$kafka_version
	once "$kafka_home" maven_dependency copy-dependencies --file "$(dirname "${BASH_SOURCE[0]}")/kafka.pom.xml" \
		-Dkafka.version="$kafka_version" -DoutputDirectory="$kafka_home"
}

unpack_elasticsearch() {
	mkdir -p "$1"
	cd "$1" || exit
	maven_dependency unpack -DoutputDirectory="$1" \
		-Dartifact="org.elasticsearch.distribution.integ-test-zip:elasticsearch:$elasticsearch_version:zip"
}

# This is Elastic's own minimal build: the real server, without optional modules such as scripting.
install_elasticsearch() {
	find_java
	local folder=$cache/elasticsearch-$elasticsearch_version
	once "$folder" unpack_elasticsearch "$folder"
	search_home=$folder/elasticsearch-$elasticsearch_version
}

install_opensearch() {
	local folder=$cache/opensearch-$opensearch_version
	once "$folder" conda_create "$folder" "opensearch=$opensearch_version"
	java=$folder/lib/jvm/bin/java
	search_home=$(dirname "$(dirname "$(find "$folder" -path '*/config/jvm.options' -print -quit)")")
}
