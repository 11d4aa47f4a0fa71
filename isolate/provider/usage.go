package provider

// Usage counts tokens. Input excludes those that were Cached.
type Usage struct {
	Cached  int64 `json:"cached"`
	Input   int64 `json:"input"`
	Written int64 `json:"written,omitempty"` // the part of Input that was written to the cache
	Output  int64 `json:"output"`            // reasoning included
}

// Add returns the sum of u and v.
func (u Usage) Add(v Usage) Usage {
	return Usage{Cached: u.Cached + v.Cached, Input: u.Input + v.Input, Written: u.Written + v.Written, Output: u.Output + v.Output}
}

// Total counts every token once.
func (u Usage) Total() int64 { return u.Cached + u.Input + u.Output }
