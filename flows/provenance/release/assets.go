package release

import (
	"context"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-github/v60/github"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
)

// checkAssets holds every asset of a release against the checksums published beside it.
func (h *hub) checkAssets(ctx context.Context, release int64) (checks []Check, _ error) {
	assets, err := every(func(page github.ListOptions) ([]*github.ReleaseAsset, *github.Response, error) {
		return h.api.Repositories.ListReleaseAssets(ctx, h.owner, h.name, release, &page)
	}, nil)
	if err != nil {
		return nil, err
	}
	var names []string
	published := checksums{}
	for _, asset := range assets {
		names = append(names, asset.GetName())
		if !listsChecksums(asset.GetName()) || asset.GetState() != "uploaded" {
			continue
		}
		const largest = 4 << 20
		var text strings.Builder
		if asset.GetSize() > largest {
			err = fmt.Errorf("it is larger than %d MiB", largest>>20)
		} else if err = h.download(ctx, asset, &text); err != nil {
			return nil, err
		} else {
			err = published.read(asset.GetName(), text.String())
		}
		if err != nil {
			checks = append(checks, Check{asset.GetName(), false, err.Error()})
		}
	}
	missing := maps.Clone(published)
	for _, asset := range assets {
		name := asset.GetName()
		sums := published[uploaded(name)]
		switch {
		case asset.GetState() != "uploaded":
			checks = append(checks, Check{name, false, "its upload did not finish"})
		case len(sums) > 0:
			check, err := h.checkAsset(ctx, asset, sums)
			if err != nil {
				return nil, err
			}
			checks = append(checks, check)
		case !listsChecksums(name) && !signsOneOf(name, names):
			checks = append(checks, Check{name, false, "no checksum is published for it"})
		}
		delete(missing, uploaded(name))
	}
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		checks = append(checks, Check{name, false, "it has a checksum, but the release has no such asset"})
	}
	return checks, nil
}

func (h *hub) checkAsset(ctx context.Context, asset *github.ReleaseAsset, published []string) (Check, error) {
	short, long := sha256.New(), sha512.New()
	if err := h.download(ctx, asset, io.MultiWriter(short, long)); err != nil {
		return Check{}, err
	}
	for _, want := range published {
		got := hex.EncodeToString(short.Sum(nil))
		if len(want) != len(got) {
			got = hex.EncodeToString(long.Sum(nil))
		}
		if got != want {
			return Check{asset.GetName(), false, fmt.Sprintf("its checksum is %.16s…, but %.16s… is published", got, want)}, nil
		}
	}
	return Check{asset.GetName(), true, "matches its published checksum"}, nil
}

func (h *hub) download(ctx context.Context, asset *github.ReleaseAsset, to io.Writer) error {
	// DownloadReleaseAsset would take a renamed repository's redirect for the one to storage.
	req, err := h.api.NewRequest(http.MethodGet, fmt.Sprintf("repos/%s/releases/assets/%d", h, asset.GetID()), nil)
	if err != nil {
		return err
	}
	req.Header.Set("Accept", "application/octet-stream")
	resp, err := h.api.BareDo(ctx, req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	// One byte more than GitHub says there is will do for a mismatch.
	if _, err := io.Copy(to, io.LimitReader(resp.Body, int64(asset.GetSize())+1)); err != nil {
		return fault.NoCapacity.Errorf("download %s: %w", asset.GetName(), err).Next(next.Do("try again"))
	}
	return nil
}
