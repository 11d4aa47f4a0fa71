package provider

// OpenAI returns the provider of the built-in team. Its reasoning models take
// tools only on the Responses wire. It has no prices, so the cap on tokens applies.
func OpenAI() Provider {
	reasoning := func() Model {
		return Model{Context: 272_000, MaxOutput: 128_000, Efforts: []string{"none", "low", "medium", "high", "xhigh", "max"}}
	}
	return Provider{
		Name:           "openai",
		BaseURL:        "https://api.openai.com/v1",
		KeyEnv:         "OPENAI_API_KEY",
		Wire:           Responses,
		MaxTokensField: MaxCompletionTokens,
		Models:         map[string]Model{"gpt-5.6-sol": reasoning(), "gpt-5.6-luna": reasoning()},
	}
}
