package secrettest

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
)

// keys start as real ones do. The rest is noise, so they sign nothing.
func (d dice) keys() []Credential {
	pkcs1 := func() []string { return wrap("\x30\x82\x04\xA4\x02\x01\x00\x02\x82\x01\x01\x00"+d.bytes(1180), 64) }
	pkcs8 := func() []string { return wrap("\x30\x82\x04\xBD\x02\x01\x00\x30\x0D\x06\x09"+d.bytes(1206), 64) }
	sec1 := func() []string { return wrap("\x30\x77\x02\x01\x01\x04\x20"+d.bytes(114), 64) }
	file := func(label string, lines []string) string { return armoured("", label, "%s\n", "", lines).Text }
	putty := wrap(d.bytes(660), 64)
	wrapped := wrap(file("EC PRIVATE KEY", sec1()), 76)
	return []Credential{
		armoured("rsa", "RSA PRIVATE KEY", "%s\n", "", pkcs1()),
		armoured("ec", "EC PRIVATE KEY", "%s\n", "", sec1()),
		armoured("ed25519", "PRIVATE KEY", "%s\n", "", wrap("\x30\x2E\x02\x01\x00\x30\x05\x06\x03\x2B\x65\x70\x04\x22\x04\x20"+d.bytes(32), 64)),
		armoured("encrypted", "RSA PRIVATE KEY", "%s\n", "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,"+strings.ToUpper(d.text(hex, 32))+"\n\n", wrap(d.bytes(1200), 64)),
		armoured("openssh", "OPENSSH PRIVATE KEY", "%s\n", "", wrap("openssh-key-v1\x00\x00\x00\x00\x04none\x00\x00\x00\x04none"+d.bytes(380), 70)),
		armoured("pgp", "PGP PRIVATE KEY BLOCK", "%s\n", "Comment: release\n\n", wrap("\x95"+d.bytes(872), 64)),
		armoured("helm", "PRIVATE KEY", "    %s\n", "", pkcs8()).within(".yaml", "tls:\n  key: |\n%s  port: 443\n"),
		armoured("service-account", "PRIVATE KEY", `%s\n`, "", pkcs8()).within(".json", "{\"type\": \"service_account\", \"private_key\": \"%s\"}\n"),
		armoured("java", "RSA PRIVATE KEY", "    \"%s\\n\" +\n", "", pkcs1()).within(".java", "String pem =\n%s    \"\";\n"),
		armoured("one-line", "EC PRIVATE KEY", "%s ", "", sec1()).within(".sh", "PEM=\"%s\"\n"),
		in("putty", ".txt", "PuTTY-User-Key-File-3: ssh-rsa\nEncryption: none\nPublic-Lines: 2\n"+strings.Join(wrap(d.bytes(96), 64), "\n")+
			"\nPrivate-Lines: 14\n"+strings.Repeat("%s\n", len(putty))+"Private-MAC: "+d.text(hex, 64)+"\n", putty...),
		in("jwk", ".json", `{"kty": "EC", "crv": "P-256", "x": "`+d.text(base64URL, 43)+`", "d": "%s"}`+"\n", d.text(base64URL, 43)),
		in("cluster", ".yaml", "user:\n  client-certificate-data: "+encode(file("CERTIFICATE", wrap(d.bytes(700), 64)))+"\n  client-key-data: %s\n", encode(file("RSA PRIVATE KEY", pkcs1()))),
		in("wrapped", ".txt", strings.Repeat("%s\n", len(wrapped)), wrapped...),
		in("bare-der", ".conf", "signer=%s\n", strings.Join(pkcs8(), "")),
	}
}

func encode(data string) string { return base64.StdEncoding.EncodeToString([]byte(data)) }

func wrap(data string, width int) (lines []string) {
	for line := range slices.Chunk([]byte(encode(data)), width) {
		lines = append(lines, string(line))
	}
	return lines
}

// armoured puts a body between its BEGIN and END lines, and lays each line out.
func armoured(kind, label, line, headers string, body []string) Credential {
	rule := func(word string) string { return fmt.Sprintf(line, "-----"+word+" "+label+"-----") }
	return in(kind, ".txt", rule("BEGIN")+headers+strings.Repeat(line, len(body))+rule("END"), body...)
}

func (c Credential) within(extension, layout string) Credential {
	c.File, c.Text = c.Kind+extension, fmt.Sprintf(layout, c.Text)
	return c
}
