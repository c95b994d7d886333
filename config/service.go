package config

import (
	"fmt"
	"net"
	"time"
)

// DefaultListen is where the first replica on a host serves health and metrics.
// Further replicas that keep this default take the next free ports.
const DefaultListen = "127.0.0.1:9464"

// Service configures `factmill run`.
type Service struct {
	// Listen is the address of /healthz, /readyz and /metrics.
	Listen string `yaml:"listen"`
	// StallTimeout is how long work may stand still before /healthz fails.
	StallTimeout time.Duration `yaml:"stall_timeout"`
}

// Skip lists the sources whose documents are dropped and counted. It reloads.
type Skip struct {
	// Sites match in any letter case, with their subdomains.
	Sites   []string `yaml:"sites"`
	Authors []string `yaml:"authors"`
}

func defaultService() Service {
	return Service{Listen: DefaultListen, StallTimeout: 5 * time.Minute}
}

func (s Service) validate() error {
	if _, _, err := net.SplitHostPort(s.Listen); err != nil {
		return fmt.Errorf("service.listen is %q: write host:port, such as %s", s.Listen, DefaultListen)
	}
	if s.StallTimeout <= 0 {
		return fmt.Errorf("service.stall_timeout is %v: give a time such as 5m", s.StallTimeout)
	}
	return nil
}
