package routing

import (
	"errors"
	"fmt"
	"strconv"

	"git-dst/routing/money"
)

// Mode says how far routing's recommendation is followed.
type Mode string

// Outside ModeAuto, executor "auto" resolves to the coordinator.
const (
	ModeAuto     Mode = "auto"     // follow it
	ModeAdvisory Mode = "advisory" // show it
	ModeShadow   Mode = "shadow"   // store it without showing it
	ModeOff      Mode = "off"      // make none
)

// Modes lists every mode.
func Modes() []Mode { return []Mode{ModeAuto, ModeAdvisory, ModeShadow, ModeOff} }

// Config holds a project's routing settings. Decode it over [DefaultConfig].
// No stored [Summary] depends on it, so it can change at any time.
type Config struct {
	Mode                         Mode    `json:"mode"`
	Confidence                   float64 `json:"confidence"`
	MinSimilarity                float64 `json:"min_similarity"`
	HalfLifeDays                 float64 `json:"half_life_days"`
	MaxEvidenceAgeDays           float64 `json:"max_evidence_age_days"`
	MinLocalEvidence             float64 `json:"min_local_evidence"`
	QualityMinEvidence           float64 `json:"quality_min_evidence"`
	QualityMinSuccessProbability float64 `json:"quality_min_success_probability"`
	MinimumSavingsFraction       float64 `json:"minimum_savings_fraction"`
	FailureCooldownSeconds       float64 `json:"failure_cooldown_seconds"`
	RecoveryRate                 float64 `json:"recovery_rate"`
	SourceWeightCap              float64 `json:"source_weight_cap"`
	ExternalWeightCap            float64 `json:"external_weight_cap"`
	MonthlyExperimentBudgetUSD   float64 `json:"monthly_experiment_budget_usd"`
	PerExperimentLimitUSD        float64 `json:"per_experiment_limit_usd"`
}

// number describes one numeric setting.
type number struct {
	key               string
	value             *float64
	initial, min, max float64
	help              string
}

func (c *Config) numbers() []number {
	return []number{
		{"confidence", &c.Confidence, 0.95, 0.5, 0.9999, "share of the posterior inside an interval"},
		{"min_similarity", &c.MinSimilarity, 0.6, 0, 1, "share of traits on which a case must agree to count"},
		{"half_life_days", &c.HalfLifeDays, 90, 1, 3650, "age at which a case counts half"},
		{"max_evidence_age_days", &c.MaxEvidenceAgeDays, 365, 1, horizonDays, "age at which a case stops counting"},
		{"min_local_evidence", &c.MinLocalEvidence, 5, 0, 1e6, "weight of this project's cases that any veto needs"},
		{"quality_min_evidence", &c.QualityMinEvidence, 10, 1, 1e6, "weight of the whole family that a quality veto needs"},
		{"quality_min_success_probability", &c.QualityMinSuccessProbability, 0.7, 0, 1, "veto when the whole interval is below this"},
		{"minimum_savings_fraction", &c.MinimumSavingsFraction, 0.1, 0, 1, "veto when workers save less than this"},
		{"failure_cooldown_seconds", &c.FailureCooldownSeconds, 300, 0, 30 * day, "pause after a rejection or three reworks"},
		{"recovery_rate", &c.RecoveryRate, 0.1, 0, 1, "share of a vetoed family's cases given as trials"},
		{"source_weight_cap", &c.SourceWeightCap, 2, 0, 1e6, "most weight from one family of imported sources"},
		{"external_weight_cap", &c.ExternalWeightCap, 5, 0, 1e6, "most weight from all imported sources"},
		{"monthly_experiment_budget_usd", &c.MonthlyExperimentBudgetUSD, 0, 0, money.MaxDollars, "most that experiments spend in a UTC month"},
		{"per_experiment_limit_usd", &c.PerExperimentLimitUSD, 0, 0, money.MaxDollars, "most that one experiment spends"},
	}
}

func decimal(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }

// DefaultConfig returns the settings of a new project.
func DefaultConfig() Config {
	c := Config{Mode: ModeAuto}
	for _, n := range c.numbers() {
		*n.value = n.initial
	}
	return c
}

// Setting is one key of a [Config], as shown to a user.
type Setting struct{ Key, Value, Help string }

// Settings lists every key with its current value.
func (c Config) Settings() []Setting {
	settings := []Setting{{"mode", string(c.Mode), join(Modes())}}
	for _, n := range c.numbers() {
		settings = append(settings, Setting{n.key, decimal(*n.value), n.help})
	}
	return settings
}

// Set changes one key to a value as a user typed it. After an error c is unchanged.
func (c *Config) Set(key, text string) error {
	if text = Keyword(text); key == "mode" {
		if problems := oneOf(key, Mode(text), Modes()); problems != nil {
			return errors.New(problems[0])
		}
		c.Mode = Mode(text)
		return nil
	}
	for _, n := range c.numbers() {
		if n.key != key {
			continue
		}
		value, err := strconv.ParseFloat(text, 64)
		if within := value >= n.min && value <= n.max; err != nil || !within {
			return fmt.Errorf("%s must be a number from %s to %s, not %.40q", key, decimal(n.min), decimal(n.max), text)
		}
		*n.value = value
		return nil
	}
	return fmt.Errorf("%q is not a routing setting", key)
}

// ExperimentLimits returns the most that one experiment, and one month, may spend.
func (c Config) ExperimentLimits() (each, monthly money.Amount) {
	return money.Limit(c.PerExperimentLimitUSD), money.Limit(c.MonthlyExperimentBudgetUSD)
}
