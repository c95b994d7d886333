package service

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"syscall"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"factmill/config"
)

// sparePorts is how many ports after the default one are tried, for further replicas on the host.
const sparePorts = 32

// Serve answers /healthz, /readyz and /metrics at the address that it returns, until stop is called.
func (s *Service) Serve() (address string, stop func(), err error) {
	listener, err := listen(s.config.Service.Listen)
	if err != nil {
		return "", nil, fmt.Errorf("service.listen: %w (choose another address, or port 0 for any that is free)", err)
	}
	routes := http.NewServeMux()
	routes.Handle("GET /healthz", probe(s.Healthy))
	routes.Handle("GET /readyz", probe(s.Ready))
	routes.Handle("GET /metrics", promhttp.HandlerFor(s.registry, promhttp.HandlerOpts{}))
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			slog.Error("health and metrics are no longer served", "cause", err)
		}
	}()
	return listener.Addr().String(), func() { _ = server.Close() }, nil
}

// listen moves on from the default address only: one that the operator chose is where the probes go.
func listen(address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	if address != config.DefaultListen {
		return listener, err
	}
	usual := netip.MustParseAddrPort(address)
	for spare := uint16(1); errors.Is(err, syscall.EADDRINUSE) && spare <= sparePorts; spare++ {
		listener, err = net.Listen("tcp", netip.AddrPortFrom(usual.Addr(), usual.Port()+spare).String())
	}
	return listener, err
}

func probe(check func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if err := check(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		_, _ = fmt.Fprintln(w, "ok")
	}
}
