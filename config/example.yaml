# factmill's settings, at their defaults. Copy this file, keep what you change, and pass it with --config.
# Lines that start with "#" and no space are examples to switch on. docs/configuration.md has every setting.

kafka:
  brokers: [127.0.0.1:9092]
  group: factmill # replicas that share it share the partitions
  start: earliest # or latest; applies where the group has no offset yet
  dead_letter_topic: factmill-dead-letters
  #erasure_topic: factmill-erasures # by default, search.prefix and "-erasures"
  session_timeout: 30s
  #tls:
  #  enabled: true
  #  ca_file: /etc/factmill/kafka-ca.pem
  #sasl:
  #  mechanism: SCRAM-SHA-512
  #  username: factmill
  #  password: ${KAFKA_PASSWORD} # or {file: /run/secrets/kafka}

topics:
  - name: news
    domain: news
  - name: forum
    domain: forum
  # Most feeds need no mapping. This one has unusual field names and ambiguous dates.
  #- name: wire
  #  domain: news
  #  mapping: {id: meta.ref, title: story.head, text: story.copy, published: meta.sent}
  #  date_layout: 2/1/2006
  #  live: true # an undated record was published when it was sent
  #  fields: {desk: meta.desk} # copied to every row

search:
  addresses: [http://127.0.0.1:9200]
  #api_key: ${SEARCH_API_KEY} # or username and password
  #ca_file: /etc/factmill/search-ca.pem
  timeout: 30s
  prefix: factmill
  shards: 1
  replicas: 1
  bulk: # reloads
    documents: 200
    size: 4MiB
    wait: 10ms
  #kibana:
  #  address: https://kibana.example

output: # Kafka topics for other systems
  #topic: factmill-documents
  #incidents_topic: factmill-incidents

#watches: # reloads
#  - name: Deadly attacks in Pakistan
#    types: [Attack]
#    countries: [PK]
#    min_killed: 3
#    url: ${SLACK_WEBHOOK}
#    format: slack # or json

service:
  listen: 127.0.0.1:9464 # /healthz, /readyz and /metrics
  stall_timeout: 5m

skip: # reloads
  #sites: [spam.example]
  #authors: [flood_bot]

model:
  #dir: large # the slower model of 12 layers; or a folder with weights of your own
  #encoder: /var/lib/factmill/encoder # for hosts that cannot download
  device: auto # or cpu, or cuda:0
  precision: auto # int8 on a CPU, half on a GPU; or float32
  workers: 0 # one for each core, or four on a GPU
  threads: 1 # for each worker
  #thresholds: {events: 0.7, Contact: 0.9} # the least confidence to report

batch: # reloads; 0 picks the device's default
  tokens: 0
  sentences: 0
  max_wait: 10ms
  queue_documents: 0
  queue_bytes: 0
  reuse: 16MiB # for the results of recent sentences; 0 keeps none

resolve:
  #aliases: /etc/factmill/aliases.yaml

causalgf: # reloads
  starter: true # founded, acquired, owns and more: see `factmill relations`
  max_pairs: 12 # for each type and sentence

#relations: # reloads
#  - name: supplies
#    description: the head sells goods to the tail
#    examples:
#      - "[Halden Steel](head) supplies plate to [Kestrel Motors](tail)."
#      - "[Orbis Foods](tail) buys its milk from [Greenfield Dairy](head)."

#events: # reloads
#  - name: Recall
#    description: a maker calls a faulty product back
#    examples:
#      - "[Kestrel Motors](maker) [recalled](trigger) 40,000 [vans](product) on Monday."
#      - "[Orbis Foods](maker) announced a [recall](trigger) of its frozen [pies](product)."

adapt:
  enabled: true
  source: news # domains, as the topics name them
  targets: [forum]
  #dir: /var/lib/factmill/adapt # this replica's buffers, and its copies of the versions
  share: 0.1 # of one replica's compute
  interval: 6h
  #teacher: large # for a model of your own; the default model has it already
  #target_labels: {forum: /etc/factmill/forum-labels.jsonl} # from `factmill review`: trained on, and deciding on promotions

log:
  level: info # reloads
  format: text # or json
