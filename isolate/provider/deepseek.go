package provider

import "time"

// DeepSeek returns the built-in provider, with its published prices.
func DeepSeek() Provider {
	// Chinese public holidays are off-peak too; on those days we overestimate.
	model := func(peak Price) Model {
		return Model{Price: &peak, WantsReasoning: true, OffPeak: &OffPeak{
			Factor:    0.5,
			PeakDays:  []time.Weekday{time.Monday, time.Tuesday, time.Wednesday, time.Thursday, time.Friday},
			PeakHours: []int{1, 2, 3, 6, 7, 8, 9},
		}}
	}
	flash := Price{Cached: new(0.006), Input: 0.30, Output: 1.20}
	return Provider{
		Name:         "deepseek",
		BaseURL:      "https://api.deepseek.com",
		AnthropicURL: "https://api.deepseek.com/anthropic",
		KeyEnv:       "DEEPSEEK_API_KEY",
		Context:      1_048_576,
		MaxOutput:    393_216,
		Efforts:      []string{string(Low), string(High), string(Max)},
		Models: map[string]Model{
			"deepseek-flash":    model(flash),
			"deepseek-v4-flash": model(flash), // its former name
			"deepseek-v4-pro":   model(Price{Cached: new(0.044), Input: 1.32, Output: 3.96}),
		},
	}
}
