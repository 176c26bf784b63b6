version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - forcetypeassert
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    # The layers of docs/design.md. Imports point down: cmd, mcp, engine, datasets, catalog.
    depguard:
      rules:
        catalog:
          files: ["**/catalog/**"]
          deny:
            - {pkg: github.com/candor/candor/datasets, desc: imports point down}
            - {pkg: github.com/candor/candor/engine, desc: imports point down}
            - {pkg: github.com/candor/candor/mcp, desc: imports point down}
            - {pkg: github.com/candor/candor/cmd, desc: imports point down}
        datasets:
          files: ["**/datasets/**"]
          deny:
            - {pkg: github.com/candor/candor/engine, desc: imports point down}
            - {pkg: github.com/candor/candor/mcp, desc: imports point down}
            - {pkg: github.com/candor/candor/cmd, desc: imports point down}
        engine:
          files: ["**/engine/**"]
          deny:
            - {pkg: github.com/candor/candor/mcp, desc: imports point down}
            - {pkg: github.com/candor/candor/cmd, desc: imports point down}
        mcp:
          files: ["**/mcp/**"]
          deny:
            - {pkg: github.com/candor/candor/cmd, desc: imports point down}
        read-only:
          files: ["**/mcp/**", "**/engine/**", "!**/engine/ingest/**", "!$test"]
          deny:
            - {pkg: github.com/candor/candor/engine/ingest, desc: the server must not be able to write data}
        pure:
          files: ["**/engine/query/**", "**/engine/result/**", "**/engine/internal/{ir,formula,literal,funcs,traps,bind,optimize,disclose,plan,sqlgen}/**"]
          deny:
            - {pkg: github.com/candor/candor/engine/internal/duck, desc: pure packages stay free of cgo}
            - {pkg: github.com/candor/candor/catalog/store, desc: planning sees only the catalog's view}
        # The compiler's phases. Each may import, of engine/internal, only what it lists.
        trees:
          files: ["**/engine/internal/ir/**", "**/engine/internal/formula/**", "**/engine/internal/jsontree/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/candor/candor/engine/internal/, desc: imports point down}
        on-the-tree:
          files: ["**/engine/internal/literal/**", "**/engine/internal/optimize/**", "**/engine/internal/sqlgen/**", "!$test"]
          list-mode: lax
          allow: [github.com/candor/candor/engine/internal/ir]
          deny:
            - {pkg: github.com/candor/candor/engine/internal/, desc: imports point down}
        funcs:
          files: ["**/engine/internal/funcs/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/candor/candor/engine/internal/ir
            - github.com/candor/candor/engine/internal/literal
          deny:
            - {pkg: github.com/candor/candor/engine/internal/, desc: imports point down}
        traps:
          files: ["**/engine/internal/traps/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/candor/candor/engine/internal/ir
            - github.com/candor/candor/engine/internal/formula
            - github.com/candor/candor/engine/internal/funcs
          deny:
            - {pkg: github.com/candor/candor/engine/internal/, desc: imports point down}
        bind:
          files: ["**/engine/internal/bind/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/candor/candor/engine/internal/ir
            - github.com/candor/candor/engine/internal/formula
            - github.com/candor/candor/engine/internal/literal
            - github.com/candor/candor/engine/internal/funcs
            - github.com/candor/candor/engine/internal/traps
          deny:
            - {pkg: github.com/candor/candor/engine/internal/, desc: imports point down}
        disclose:
          files: ["**/engine/internal/disclose/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/candor/candor/engine/internal/ir
            - github.com/candor/candor/engine/internal/formula
            - github.com/candor/candor/engine/internal/literal
            - github.com/candor/candor/engine/internal/funcs
            - github.com/candor/candor/engine/internal/traps
            - github.com/candor/candor/engine/internal/bind
          deny:
            - {pkg: github.com/candor/candor/engine/internal/, desc: imports point down}
        plan:
          files: ["**/engine/internal/plan/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/candor/candor/engine/internal/ir
            - github.com/candor/candor/engine/internal/literal
            - github.com/candor/candor/engine/internal/funcs
            - github.com/candor/candor/engine/internal/bind
            - github.com/candor/candor/engine/internal/optimize
            - github.com/candor/candor/engine/internal/disclose
          deny:
            - {pkg: github.com/candor/candor/engine/internal/, desc: imports point down}
        duck:
          files: ["**/engine/internal/duck/**", "!$test"]
          list-mode: lax
          allow: [github.com/candor/candor/engine/internal/sqlgen]
          deny:
            - {pkg: github.com/candor/candor/engine/internal/, desc: imports point down}
        below-the-facade:
          files: ["**/engine/*/**"]
          deny:
            - {pkg: github.com/candor/candor/engine$, desc: imports point down}
        documents:
          files: ["**/internal/document/**", "**/internal/marks/**"]
          deny:
            - {pkg: github.com/candor/candor/engine$, desc: pure packages stay free of cgo}
        helpers:
          files: ["**/internal/message/**", "**/internal/shell/**", "**/internal/lazy/**"]
          list-mode: lax
          allow: [github.com/candor/candor/internal/lazy]
          deny:
            - {pkg: github.com/candor/candor/, desc: any layer may import these}
        driver:
          files: ["$all", "!**/engine/internal/duck/**", "!**/cmd/internal/bench/**", "!$test"]
          deny:
            - {pkg: github.com/duckdb/duckdb-go, desc: only engine/internal/duck talks to the driver}
        offline:
          files: ["$all", "!$test"]
          deny:
            - {pkg: net$, desc: nothing touches the network}
            - {pkg: net/http, desc: nothing touches the network}
  exclusions:
    rules:
      # Closing what was only read, or what is being thrown away, has nothing to report.
      - linters: [errcheck]
        source: "defer .*(Close|RemoveAll|Remove)\\("

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/candor/candor]
