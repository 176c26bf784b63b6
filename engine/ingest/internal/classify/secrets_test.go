package classify

import (
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
)

func TestASecretIsFoundAnywhereInLongText(t *testing.T) {
	prose := strings.Repeat("The task-force-of-the-whole-department thought of https://example.com/a and ann@example.com there. ", 200)
	tail := strings.Repeat("A", 16)
	for _, secret := range []string{
		"-----BEGIN RSA PRIVATE KEY", "AKIA" + tail, "ASIA" + tail, "ghp_" + tail + tail, "github_pat_" + tail + tail, "sk_live_" + tail, "rk_test_" + tail,
		"sk-" + tail + tail, "xoxb-" + tail, "AIza" + tail + tail + tail, "eyJ" + tail + ".eyJ" + tail + ".", "redis://user:word@host",
	} {
		if got := Values([]string{prose, prose + secret + " " + prose}); got != catalog.Secret {
			t.Errorf("text with %s is %s", secret, got)
		}
	}
	if got := Values([]string{prose}); got != catalog.Public {
		t.Errorf("text with no secret is %s", got)
	}
	if got := Values([]string{strings.Repeat("Ann Lee <ann@example.com>; ", 700)}); got != catalog.Sensitive {
		t.Errorf("a long list of addresses is %s", got)
	}
}
