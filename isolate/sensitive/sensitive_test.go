package sensitive_test

import (
	"strings"
	"testing"

	"git-dst/isolate/sensitive"
)

func TestNamesOfSecrets(t *testing.T) {
	const secret = `.env .ENV.production .env-prod .env_local .env.bak .env~ prod.env prod.env.old .envrc.local .dev.vars .env.example.local
		terraform.tfstate.backup terraform.tfstate.1700000000.backup prod.tfstate.backup prod.auto.tfvars.json
		service-account.json my_service_account.json service-account-prod.json serviceAccountKey.json gcp-sa-key.json
		app-firebase-adminsdk-x1y2.json client_secret_123.json application_default_credentials.json
		.docker/config.json ci/.docker/config.json kubeconfig kubeconfig.yml kubeconfig-prod prod.kubeconfig .kube/config
		key.ppk AuthKey_1.p8 server.key.orig vault.kdbx office.ovpn id_rsa id_rsa.bak id_ed25519_sk deploy_rsa ssh_host_ed25519_key
		aws/credentials deploy_accessKeys.csv secrets.prod.yml .secrets/token pip.conf .bash_history wp-config.php .ssh/config.example`
	for file := range strings.FieldsSeq(secret) {
		if sensitive.Reason(file) == "" {
			t.Errorf("%s is not taken for a secret", file)
		}
	}
}

func TestNamesOfOrdinarySource(t *testing.T) {
	const ordinary = `credentials.go secrets.py credentials.d.ts credentials/provider.go secrets/main.tf kubeconfig.go kubeconfig_test.go
		kubeconfig.md service_account.py k8s/service-account.yaml templates/secret.yaml id_rsa.pub id_rsa_test.go environment.ts env.go
		.env.example .env-sample .env.local.template example.env secrets.example.json credentials.sample.json terraform.tfvars.example
		.environment config.json docker/config.json .docker/Dockerfile my.docker/config.json .yarnrc.yml package.json keys.go main.go.orig`
	for file := range strings.FieldsSeq(ordinary) {
		if reason := sensitive.Reason(file); reason != "" {
			t.Errorf("%s is taken for a secret: %s", file, reason)
		}
	}
}
