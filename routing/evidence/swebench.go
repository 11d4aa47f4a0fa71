package evidence

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"
)

// sweBench reads the swe-bench format: one run, in which an instance that was
// resolved counts as accepted and any other as rejected.
func sweBench(data []byte, now time.Time) ([]row, error) {
	var doc struct {
		header
		RunID            string          `json:"run_id"`
		ObservedAt       *float64        `json:"observed_at"`
		Features         json.RawMessage `json:"features"`
		EvaluatedIDs     json.RawMessage `json:"evaluated_ids"`
		ResolvedIDs      json.RawMessage `json:"resolved_ids"`
		InstanceFeatures json.RawMessage `json:"instance_features"`
		CostsUSD         json.RawMessage `json:"costs_usd"`
	}
	if err := strict(data, &doc); err != nil {
		return nil, err
	}
	card, cardErr := features(doc.Features, defaultCard())
	at, timeErr := observedAt(doc.ObservedAt, now)
	evaluated, evaluatedErr := identifiers("evaluated_ids", doc.EvaluatedIDs)
	resolved, resolvedErr := identifiers("resolved_ids", doc.ResolvedIDs)
	if err := cmp.Or(identifier("run_id", doc.RunID), cardErr, timeErr, evaluatedErr, resolvedErr); err != nil {
		return nil, err
	}

	rows, byID := make([]row, len(evaluated)), make(instances, len(evaluated))
	for i, id := range evaluated {
		rows[i] = row{caseID: id, card: card, at: at, teaches: true}
		byID[id] = &rows[i]
	}
	for i, id := range resolved {
		r, err := byID.find(id)
		if err != nil {
			return nil, atRow("resolved_ids", i, err)
		}
		r.score = 100
	}
	return rows, cmp.Or(
		byID.each("instance_features", doc.InstanceFeatures, func(r *row, raw json.RawMessage) (err error) {
			r.card, err = features(raw, r.card)
			return err
		}),
		byID.each("costs_usd", doc.CostsUSD, func(_ *row, raw json.RawMessage) error {
			var usd float64
			if err := json.Unmarshal(raw, &usd); err != nil {
				return explain(raw, err)
			}
			return cost("the cost", usd)
		}))
}

type instances map[string]*row

func (in instances) find(id string) (*row, error) {
	if r := in[id]; r != nil {
		return r, nil
	}
	return nil, fmt.Errorf("%.40q is not in evaluated_ids", id)
}

// each visits the members of an optional object that is keyed by instance.
func (in instances) each(name string, raw json.RawMessage, visit func(*row, json.RawMessage) error) error {
	if absent(raw) {
		return nil
	}
	list, err := members(raw)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for i, m := range list {
		r, err := in.find(m.key)
		if err == nil {
			err = visit(r, m.value)
		}
		if err != nil {
			return atRow(name, i, err)
		}
	}
	return nil
}

// identifiers reads a list of distinct identifiers.
func identifiers(name string, raw json.RawMessage) ([]string, error) {
	list, err := elements(name, raw)
	if err != nil {
		return nil, err
	}
	ids, seen := make([]string, len(list)), make(map[string]int)
	for i, element := range list {
		if err := json.Unmarshal(element, &ids[i]); err != nil {
			return nil, atRow(name, i, explain(element, err))
		}
		if err := identifier("the id", ids[i]); err != nil {
			return nil, atRow(name, i, err)
		}
		if j, ok := seen[ids[i]]; ok {
			return nil, atRow(name, i, fmt.Errorf("%s is also row %d", ids[i], j+1))
		}
		seen[ids[i]] = i
	}
	return ids, nil
}
