package receipt

import (
	"strings"
	"testing"
)

// privateCommands have a value wherever they say VALUE.
var privateCommands = []string{
	`DB=VALUE make test`, `A="x VALUE" B='VALUE y' make`, `A=$(echo VALUE) make`, `A=(x VALUE); make`, `A+=VALUE`,
	`env -i DB=VALUE make`, `env "DB=x VALUE" make`, `env DB=x\ VALUE make`, `export DB=VALUE; make`, `export "DB=VALUE"`, `readonly DB=VALUE`,
	`make DB=VALUE test`, `make DB:=VALUE`, `echo ${DB:-VALUE}`, `echo "a ${DB:=VALUE}"`, `docker run -e DB=VALUE --env=DB=VALUE -eDB=VALUE image`,
	`mvn -Ddb.login=VALUE`, `cmake -DX=VALUE`, `helm test --set db.x=VALUE`,
	`tool --password=VALUE`, `tool --password VALUE`, `tool --db-pass 'x VALUE'`, `tool --token VALUE`, `tool -token=VALUE`, `tool -apiKey VALUE`,
	`mysql -uroot -pVALUE db`, `mysql -pVALUE=x`, `mysql -pVALUEp1`, `docker exec db /usr/bin/mysqldump -p'x VALUE'`, `sshpass -p VALUE ssh host`,
	`redis-cli -a VALUE ping`, `docker login -p VALUE`, `echo VALUE | docker login --password-stdin`, `openssl rsa -passin pass:VALUE`,
	`curl -u me:VALUE x`, `curl -sSu me:VALUE x`, `curl -ume:VALUE x`, `curl --user=me:VALUE x`, `tool -u me:VALUE`, `curl -d 'a=1&b=VALUE' x`,
	`curl -H 'X-Custom: VALUE' x`, `curl -H'X-Custom: VALUE' x`, `wget --header='X-Custom: a VALUE' x`, `http x Authorization:VALUE`,
	`psql postgres://me:VALUE@db/test`, `psql postgres://me:VALUE/x@db/test`, `curl 'https://example.com/a?b=1&sig=VALUE'`, `migrate 'me:VALUE@tcp(db)/x'`,
	`psql 'host=db password=VALUE'`, `tool '{"password": "VALUE"}'`, `python3 -c "connect(login='VALUE')"`,
	`sh -c 'DB=VALUE make'`, `bash -lc "cd x && sh -c \"mysql -pVALUE\""`, `sh -c 'cd x;DB=VALUE make'`, `ssh host 'tool --token VALUE'`, `sh -c 'tool -x; mysql -pVALUE; t token=VALUE'`,
	`echo "$(DB=VALUE make)"`, "echo `DB=VALUE make`", `if true; then (DB=VALUE make); fi`,
	"tool <<EOF\nVALUE\nEOF", `tool <<<VALUE`, `make # with VALUE`, `DB='VALUE make`,
}

func TestASealedCommandHoldsNoValue(t *testing.T) {
	for _, command := range privateCommands {
		r := sample()
		r.Checks.Runs[0].Command = command
		record, err := r.Seal("")
		if err != nil {
			t.Fatal(err)
		}
		if got := record.Receipt.Checks.Runs[0].Command; strings.Contains(got, "VALUE") {
			t.Errorf("%s\nis published as\n%s", command, got)
		}
	}
}

func TestAnOrdinaryCommandStaysWhole(t *testing.T) {
	for _, command := range []string{
		`go test -count=1 -run 'TestA|TestB' -p 1 ./...`, `pytest -p no:cacheprovider -k "a and not b" tests/test_auth.py::test_token`,
		`cargo test -p auth auth::tests`, `jest --passWithNoTests src`, `mkdir -p out && python3 -u run.py --format=json`, `mysql -p db`,
		`sh -c 'make lint && make test'`, `test "$(cat a)" = b`, `grep -H main a.go`, `git log --author me`, `python3 -c "print(1)"`,
	} {
		if got := scrubCommand(command, ""); got != command {
			t.Errorf("%s\nis published as\n%s", command, got)
		}
	}
}

func FuzzCommand(f *testing.F) {
	for _, command := range privateCommands {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		if got := withoutValues("DB=ZqZq " + strings.ReplaceAll(command, "Z", "")); strings.Contains(got, "ZqZq") {
			t.Errorf("%q is published as %q", command, got)
		}
	})
}
