package route

import (
	"context"
	"maps"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/task/routingstore"
	"git-dst/gitstate/ledger"
	"git-dst/routing"
)

// Defaults lists the settings, as a new project has them.
func Defaults() []routing.Setting { return routing.DefaultConfig().Settings() }

// Config is a project's routing settings.
type Config = routing.Config

// ReadConfig returns the project's Config.
func ReadConfig(r *repo.Repo) (Config, error) {
	_, cfg, err := open(r)
	return cfg, err
}

// Configure changes some settings, by key: all of them, or after an error none.
func Configure(ctx context.Context, r *repo.Repo, changes map[string]string) (cfg routing.Config, err error) {
	if err := r.Create(ctx); err != nil {
		return cfg, err
	}
	err = r.Ledger.Update(func(tx *ledger.Tx) (err error) {
		book := routingstore.Edit(tx)
		if cfg, err = book.Config(); err != nil {
			return err
		}
		for _, key := range slices.Sorted(maps.Keys(changes)) {
			if err := cfg.Set(key, changes[key]); err != nil {
				return fault.BadInput.Errorf("%w; nothing was changed", err).Next(next.Help.On().Given("routing", "configure"))
			}
			tx.Say("routing: %s = %s", key, changes[key])
		}
		return book.PutConfig(cfg)
	})
	return cfg, err
}
