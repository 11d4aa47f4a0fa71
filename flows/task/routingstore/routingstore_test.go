package routingstore_test

import (
	"errors"
	"reflect"
	"testing"

	"git-dst/flows/task/routingstore"
	"git-dst/flows/task/tasktest"
	"git-dst/gitstate/ledger"
	"git-dst/routing"
)

func TestMeteringATaskAgainReplacesItsPart(t *testing.T) {
	p := tasktest.New(t, "")
	var first, second routingstore.Page
	p.Must(p.Repo.Ledger.Update(func(tx *ledger.Tx) error {
		draft := routingstore.Edit(tx)
		p.Must(draft.Meter(&first, routingstore.Spend{Tasks: 1, WorkerTokens: 10, WorkerCost: 1, Unpriced: 1}))
		p.Must(draft.Meter(&second, routingstore.Spend{Tasks: 1, WorkerTokens: 200, CoordinatorTokens: 7}))
		return draft.Meter(&first, routingstore.Spend{Tasks: 1, WorkerTokens: 30, WorkerCost: 3})
	}))
	s, err := p.Repo.Ledger.Read()
	p.Must(err)
	got, err := routingstore.Read(s).Spend()
	if want := (routingstore.Spend{Tasks: 2, WorkerTokens: 230, CoordinatorTokens: 7, WorkerCost: 3}); got != want || err != nil {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
}

func TestDamagedSettingsAreNotTakenForTheDefaults(t *testing.T) {
	p := tasktest.New(t, "")
	p.Must(p.Repo.Ledger.Update(func(tx *ledger.Tx) error {
		draft := routingstore.Edit(tx)
		if got, err := draft.Config(); err != nil || !reflect.DeepEqual(got, routing.DefaultConfig()) {
			t.Errorf("with no settings: %+v, %v", got, err)
		}
		tx.Put("routing/config.json", []byte("{"))
		if _, err := draft.Config(); !errors.Is(err, ledger.ErrDamaged) {
			t.Errorf("with damaged settings: %v", err)
		}
		return nil
	}))
}
