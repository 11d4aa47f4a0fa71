version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errname
    - errorlint
    - forbidigo
    - gocognit
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    depguard:
      rules:
        gitstate:
          files: ["**/gitstate/**"]
          deny:
            - {pkg: git-dst/cmd, desc: imports run from cmd to flows to gitstate}
            - {pkg: git-dst/flows, desc: imports run from cmd to flows to gitstate}
            - {pkg: git-dst/isolate, desc: the three lower layers are independent}
            - {pkg: git-dst/routing, desc: the three lower layers are independent}
        isolate:
          files: ["**/isolate/**"]
          list-mode: lax
          allow: [git-dst/routing/money] # the relay meters the money that routing budgets
          deny:
            - {pkg: git-dst/cmd, desc: imports run from cmd to flows to isolate}
            - {pkg: git-dst/flows, desc: imports run from cmd to flows to isolate}
            - {pkg: git-dst/gitstate, desc: the three lower layers are independent}
            - {pkg: git-dst/routing, desc: the three lower layers are independent}
        routing:
          files: ["**/routing/**", "!**/integration/**"]
          deny:
            - {pkg: git-dst/cmd, desc: imports run from cmd to flows to routing}
            - {pkg: git-dst/flows, desc: imports run from cmd to flows to routing}
            - {pkg: git-dst/gitstate, desc: the three lower layers are independent}
            - {pkg: git-dst/isolate, desc: the three lower layers are independent}
        routing-is-pure:
          files: ["**/routing/**", "!**/integration/**", "!$test"]
          deny:
            - {pkg: os, desc: routing does no I/O}
            - {pkg: net/http, desc: routing does no I/O}
        money-is-a-leaf:
          files: ["**/routing/money/**"]
          deny:
            - {pkg: git-dst/, desc: 'isolate imports money, so money imports nothing of ours'}
        flows:
          files: ["**/flows/**"]
          deny:
            - {pkg: git-dst/cmd, desc: imports run from cmd to flows}
        # The tiers of flows. The last, coordinator and maintain, may import them all.
        flows-base:
          files: ["**/flows/fault/**", "**/flows/scope/**", "**/flows/settings/**"]
          deny:
            - {pkg: git-dst/flows/task, desc: &tiers a tier of flows imports only those before it}
            - {pkg: git-dst/flows/repo, desc: *tiers}
            - {pkg: git-dst/flows/route, desc: *tiers}
            - {pkg: git-dst/flows/provenance, desc: *tiers}
            - {pkg: git-dst/flows/delegate, desc: *tiers}
            - {pkg: git-dst/flows/review, desc: *tiers}
            - {pkg: git-dst/flows/status, desc: *tiers}
            - {pkg: git-dst/flows/team, desc: *tiers}
            - {pkg: git-dst/flows/coordinator, desc: *tiers}
            - {pkg: git-dst/flows/maintain, desc: *tiers}
        flows-records:
          files: ["**/flows/task/**", "**/flows/repo/**"]
          deny:
            - {pkg: git-dst/flows/route, desc: *tiers}
            - {pkg: git-dst/flows/provenance, desc: *tiers}
            - {pkg: git-dst/flows/delegate, desc: *tiers}
            - {pkg: git-dst/flows/review, desc: *tiers}
            - {pkg: git-dst/flows/status, desc: *tiers}
            - {pkg: git-dst/flows/team, desc: *tiers}
            - {pkg: git-dst/flows/coordinator, desc: *tiers}
            - {pkg: git-dst/flows/maintain, desc: *tiers}
        flows-services:
          files: ["**/flows/route/**", "**/flows/provenance/**"]
          deny:
            - {pkg: git-dst/flows/delegate, desc: *tiers}
            - {pkg: git-dst/flows/review, desc: *tiers}
            - {pkg: git-dst/flows/status, desc: *tiers}
            - {pkg: git-dst/flows/team, desc: *tiers}
            - {pkg: git-dst/flows/coordinator, desc: *tiers}
            - {pkg: git-dst/flows/maintain, desc: *tiers}
        flows-work:
          files: ["**/flows/delegate/**"]
          deny:
            - {pkg: git-dst/flows/review, desc: *tiers}
            - {pkg: git-dst/flows/status, desc: *tiers}
            - {pkg: git-dst/flows/team, desc: *tiers}
            - {pkg: git-dst/flows/coordinator, desc: *tiers}
            - {pkg: git-dst/flows/maintain, desc: *tiers}
        flows-use-cases:
          files: ["**/flows/review/**", "**/flows/status/**", "**/flows/team/**"]
          deny:
            - {pkg: git-dst/flows/coordinator, desc: *tiers}
            - {pkg: git-dst/flows/maintain, desc: *tiers}
        flows-parse-no-flags:
          files: ["**/flows/**", "!$test"]
          deny:
            - {pkg: flag$, desc: only cmd parses flags}
        cmd:
          files: ["**/cmd/**"]
          deny:
            - {pkg: git-dst/gitstate, desc: cmd is a thin adapter over flows}
            - {pkg: git-dst/isolate, desc: cmd is a thin adapter over flows}
            - {pkg: git-dst/routing, desc: cmd is a thin adapter over flows}
        integration-is-a-leaf:
          files: ["!**/integration/**"]
          deny:
            - {pkg: git-dst/integration, desc: nothing imports integration}
    errcheck:
      exclude-functions:
        - (io.Closer).Close
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    forbidigo:
      forbid:
        - {pattern: '^(fmt\.Print.*|print|println)$', msg: write to the stream you were given}
        - {pattern: '^time\.(Now|Since|Until)$', msg: routing does not read the clock}
    gocognit:
      min-complexity: 30
  exclusions:
    presets: [std-error-handling]
    rules:
      - {linters: [forbidigo], text: routing does not read the clock, path-except: ^routing/}

formatters:
  enable: [gofmt, gci]
  settings:
    gci:
      sections: [standard, default, localmodule]
      custom-order: true
