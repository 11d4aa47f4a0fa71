name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write
  pull-requests: read

jobs:
  release:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    env:
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - name: Build
        run: |
          mkdir dist
          for target in linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64; do
            export GOOS=${target%/*} GOARCH=${target#*/}
            stage=$(mktemp -d)
            CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o "$stage/" ./cmd/git-dst
            cp LICENSE "$stage"
            tar -czf "dist/git-dst_${TAG}_${GOOS}_${GOARCH}.tar.gz" -C "$stage" .
          done
          cd dist && sha256sum -- *.tar.gz >checksums.txt
      # The release stays a draft until it has verified.
      - name: Draft
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          prerelease=false
          case $TAG in *-*) prerelease=true ;; esac
          if [ "$(gh release view "$TAG" --json isDraft --jq .isDraft 2>/dev/null)" = true ]; then
            gh release delete "$TAG" --yes
          fi
          gh release create "$TAG" dist/* --draft --verify-tag --generate-notes --prerelease="$prerelease"
      - name: Verify
        uses: ./
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release edit "$TAG" --draft=false
