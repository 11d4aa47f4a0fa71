package routingstore

import (
	"git-dst/routing"
	"git-dst/routing/evidence"
)

// Summary returns a family's record.
func (b Book) Summary(f routing.Family) (*routing.Summary, error) {
	return load(b, sharded(familiesDir, f.Key()), &routing.Summary{Family: f})
}

// Prepare gives a request its pool, and returns the summary that is to answer it.
func (b Book) Prepare(r *routing.Request) (s *routing.Summary, err error) {
	if r.Pool, err = b.Summary(r.Card.Family().Pool()); err != nil {
		return nil, err
	}
	return b.Summary(r.Card.Family())
}

// Summaries returns the record of every family and pool that has one.
func (b Book) Summaries() (all []routing.Summary, err error) {
	for s, err := range each[routing.Summary](b, familiesDir) {
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, nil
}

// PutSummary replaces a family's record.
func (d Draft) PutSummary(s *routing.Summary) error {
	return d.put(sharded(familiesDir, s.Family.Key()), s)
}

// changeSummary applies change to a family's record.
func (d Draft) changeSummary(f routing.Family, change func(*routing.Summary)) error {
	s, err := d.Summary(f)
	if err != nil {
		return err
	}
	change(s)
	return d.PutSummary(s)
}

// Sources lists the imports, oldest first.
func (b Book) Sources() ([]evidence.Source, error) { return load(b, sourcesFile, []evidence.Source{}) }

// Import keeps a file of evidence, and learns what was read from it.
func (d Draft) Import(data []byte, result evidence.Result) error {
	sources, err := d.Sources()
	if err != nil {
		return err
	}
	for _, more := range result.Summaries {
		if err := d.changeSummary(more.Family, func(s *routing.Summary) { s.Merge(more) }); err != nil {
			return err
		}
	}
	d.tx.Put(evidenceDir+"/"+result.Source.SHA256, data)
	return d.put(sourcesFile, append(sources, result.Source))
}
