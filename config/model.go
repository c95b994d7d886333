package config

import (
	"cmp"
	"regexp"
	"runtime"
	"slices"
)

// Model says which weights to load and what they run on.
type Model struct {
	// Dir is a folder of trained weights; empty means the default model, and "large" the other shipped one.
	Dir string `yaml:"dir"`
	// Encoder is a folder that replaces the download of the pretrained encoders: one's files, or a folder for each.
	Encoder string `yaml:"encoder"`
	// Device is auto, cpu or cuda:N.
	Device string `yaml:"device"`
	// Precision is that of the matrix products: auto, float32, int8 or half.
	Precision string `yaml:"precision"`
	// Workers is how many batches run at once; 0 picks the device's default.
	Workers int `yaml:"workers"`
	// Threads is how many threads each worker uses.
	Threads int `yaml:"threads"`
	// Thresholds are the least confidences to report, by task or label.
	Thresholds map[string]float64 `yaml:"thresholds"`
}

func defaultModel() Model { return Model{Device: "auto", Precision: "auto", Threads: 1} }

// gpuWorkers lets one batch compute while others are copied or decoded on the CPU.
const gpuWorkers = 4

// WorkersFor returns the number of model workers for a device. On a CPU,
// separate batches on separate cores never wait for one another, as the
// threads of one matrix product do.
func (m Model) WorkersFor(gpu bool) int {
	if gpu {
		return cmp.Or(m.Workers, gpuWorkers)
	}
	return cmp.Or(m.Workers, max(1, runtime.GOMAXPROCS(0)/max(1, m.Threads)))
}

var deviceName = regexp.MustCompile(`^(auto|cpu|cuda:\d+)$`)

func (m Model) validate() error {
	probabilities := true
	for _, threshold := range m.Thresholds {
		probabilities = probabilities && threshold >= 0 && threshold <= 1
	}
	return brokenRules([]settingRule{
		{"model.thresholds", probabilities, "must each be 0 to 1"},
		{"model.device", deviceName.MatchString(m.Device), "must be auto, cpu or cuda:N, such as cuda:0"},
		{"model.precision", slices.Contains([]string{"auto", "float32", "int8", "half"}, m.Precision), "must be auto, float32, int8 or half"},
		{"model.workers", m.Workers >= 0 && m.Workers <= 1024, "must be 1 to 1024, or 0 for the device's default"},
		{"model.threads", m.Threads >= 1 && m.Threads <= 1024, "must be 1 to 1024"},
	})
}
