package api

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/hub"
)

type metrics struct {
	handler  http.Handler
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
}

func newMetrics(s *Server) *metrics {
	registry := prometheus.NewRegistry()
	m := &metrics{
		handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "cookwala_http_requests_total", Help: "Requests answered, by route and status code.",
		}, []string{"route", "code"}),
		seconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "cookwala_http_request_seconds", Help: "Time taken to answer, by route.", Buckets: []float64{.001, .01, .05, .25, 1},
		}, []string{"route"}),
	}
	registry.MustRegister(m.requests, m.seconds, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	if s.Hub == nil {
		return m
	}

	gauge := func(name, help string, value func() float64) {
		registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, value))
	}
	gauge("cookwala_heat_on", "1 unless every heater is known to have been told to be off.", func() float64 { return oneIf(s.Hub.Health().Heat != "off") })
	gauge("cookwala_busy", "1 while a run is under way.", func() float64 { return oneIf(s.Hub.Health().Busy) })
	gauge("cookwala_disk_failing", "1 while the data folder cannot be written.", func() float64 { return oneIf(s.Hub.Health().Disk != "ok") })
	gauge("cookwala_last_stop_seconds", "Time from the latest stop to its cut-off.", func() float64 { return s.Hub.LastStop().Seconds() })
	gauge("cookwala_event_streams", "Open event streams.", func() float64 { return float64(s.streams.Load()) })
	for i, d := range s.Hub.Devices {
		for name, of := range deviceGauges {
			registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: of.help, ConstLabels: prometheus.Labels{"device": d.ID}},
				func() float64 { return oneIf(of.holds(s.Hub.DeviceHealth()[i])) }))
		}
	}
	for _, state := range execution.State("").Values() {
		registry.MustRegister(prometheus.NewCounterFunc(prometheus.CounterOpts{
			Name: "cookwala_execution_transitions_total", Help: "Times that an execution has entered a state.", ConstLabels: prometheus.Labels{"state": string(state)},
		}, func() float64 { return float64(s.Hub.Transitions()[state]) }))
	}
	return m
}

var deviceGauges = map[string]struct {
	help  string
	holds func(hub.DeviceHealth) bool
}{
	"cookwala_device_busy":         {"1 while the device has a run.", func(d hub.DeviceHealth) bool { return d.Busy }},
	"cookwala_device_heat_on":      {"1 unless the device is known to have been told to be off.", func(d hub.DeviceHealth) bool { return d.Heat != "off" }},
	"cookwala_device_heat_unknown": {"1 while the device may be heating unseen.", func(d hub.DeviceHealth) bool { return d.Heat == "unknown" }},
	"cookwala_device_offline":      {"1 while the device does not answer.", func(d hub.DeviceHealth) bool { return d.Offline }},
}

func oneIf(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// observer looks up a route's usual series once, rather than for each request.
func (m *metrics) observer(route string) func(status int, took time.Duration) {
	ok, seconds := m.requests.WithLabelValues(route, "200"), m.seconds.WithLabelValues(route)
	return func(status int, took time.Duration) {
		if seconds.Observe(took.Seconds()); status == http.StatusOK {
			ok.Inc()
		} else {
			m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
		}
	}
}

func (m *metrics) serve(w http.ResponseWriter, c *call) error {
	m.handler.ServeHTTP(w, c.Request)
	return nil
}
