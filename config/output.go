package config

// Output names the Kafka topics that get results. Each is created if it is missing, and off if it is empty.
type Output struct {
	// Topic gets each analysed document, and IncidentsTopic each merged incident.
	Topic          string `yaml:"topic"`
	IncidentsTopic string `yaml:"incidents_topic"`
}

func (o Output) validate() error {
	const reason = "is no Kafka topic name: use letters, digits, dots, hyphens and underscores"
	return brokenRules([]settingRule{
		{"output.topic", o.Topic == "" || topicName.MatchString(o.Topic), reason},
		{"output.incidents_topic", o.IncidentsTopic == "" || topicName.MatchString(o.IncidentsTopic), reason},
	})
}
