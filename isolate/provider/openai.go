package provider

// OpenAI returns the provider of the built-in team. Its reasoning models take
// tools only on the Responses wire. Its prices are the published ones without
// any promotion, which could end unnoticed and let a cap be passed.
func OpenAI() Provider {
	const shortPrompt = 272_000
	reasoning := func(price Price) Model {
		price.Long = LongPrompt{Above: shortPrompt, Input: 2, Output: 1.5}
		return Model{Price: &price, Context: shortPrompt, MaxOutput: 128_000, Efforts: []string{"none", "low", "medium", "high", "xhigh", "max"}}
	}
	return Provider{
		Name:           "openai",
		BaseURL:        "https://api.openai.com/v1",
		KeyEnv:         "OPENAI_API_KEY",
		Wire:           "responses",
		MaxTokensField: MaxCompletionTokens,
		Models: map[string]Model{
			"gpt-5.6-sol":  reasoning(Price{Cached: new(0.50), Input: 5, CacheWrite: 6.25, Output: 30}),
			"gpt-5.6-luna": reasoning(Price{Cached: new(0.02), Input: 0.20, CacheWrite: 0.25, Output: 1.20}),
		},
	}
}
