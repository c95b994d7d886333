# factmill with Kafka, Elasticsearch and Kibana, to try it on one machine. Nothing
# here asks for a password, so every port is published on 127.0.0.1 only.
#
#   docker compose -f deploy/compose.yaml up --build --detach
#   then open http://127.0.0.1:5601, which shows the dashboard with the samples
name: factmill

x-factmill: &factmill
  platform: linux/amd64 # libtorch is fetched for x86-64, so other hosts emulate it.
  build: {context: .., dockerfile: deploy/Containerfile}
  environment:
    FACTMILL_KAFKA_BROKERS: kafka:19092
    FACTMILL_SEARCH_ADDRESSES: http://elasticsearch:9200
    FACTMILL_SEARCH_KIBANA_ADDRESS: http://kibana:5601

services:
  factmill:
    <<: *factmill
    depends_on:
      topics: {condition: service_completed_successfully}
      elasticsearch: {condition: service_healthy}
    ports: ["127.0.0.1:9464-9471:9464"] # A range, for --scale.
    volumes: ["encoder:/var/cache/factmill", "adaptation:/var/lib/factmill"]
    restart: unless-stopped
    stop_grace_period: 40s # Draining may take kafka.session_timeout.

  # The dashboard opens on the last 30 days, so the samples are dated yesterday.
  samples:
    <<: *factmill
    depends_on:
      topics: {condition: service_completed_successfully}
    volumes: ["../samples:/samples:ro"]
    working_dir: /samples
    entrypoint: [sh, -ec]
    command:
      - |
        for topic in news forum; do
          sed -E "s/[0-9]{4}-[0-9]{2}-[0-9]{2}T/$$(date -u -d yesterday +%F)T/" $$topic.jsonl | factmill feed $$topic -
        done

  dashboard:
    <<: *factmill
    command: [setup]
    depends_on:
      kibana: {condition: service_healthy}

  kafka:
    image: apache/kafka:4.1.1
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: INSIDE://:19092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_MESSAGE_MAX_BYTES: 5242880
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 15s
      start_period: 1m

  topics:
    image: apache/kafka:4.1.1
    depends_on:
      kafka: {condition: service_healthy}
    entrypoint: [sh, -ec]
    command:
      - |
        for topic in news forum; do
          /opt/kafka/bin/kafka-topics.sh --bootstrap-server kafka:19092 --create --if-not-exists --topic $$topic --partitions 4
        done

  elasticsearch:
    image: elasticsearch:8.19.7
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    ports: ["127.0.0.1:9200:9200"]
    volumes: ["elasticsearch:/usr/share/elasticsearch/data"]
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow"]
      interval: 10s
      start_period: 2m

  kibana:
    image: kibana:8.19.7
    depends_on:
      elasticsearch: {condition: service_healthy}
    environment:
      ELASTICSEARCH_HOSTS: http://elasticsearch:9200
      SERVER_DEFAULTROUTE: "/app/dashboards#/view/factmill-overview"
    ports: ["127.0.0.1:5601:5601"]
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:5601/api/status"]
      interval: 10s
      start_period: 3m

volumes:
  encoder:
  adaptation:
  kafka:
  elasticsearch:
