package classify

import (
	"strings"
	"testing"

	"github.com/candor/candor/catalog"
)

func TestNames(t *testing.T) {
	for want, names := range map[catalog.Sensitivity]string{
		catalog.Secret:    "password userPassword password_hash PWD api_key APIKey apikey access_token token client_secret credentials.user cvv",
		catalog.Sensitive: "email E-Mail emailAddress contact.email phone_number Fax BillingAddress address_line_1 address.street BirthDate dob date_of_birth ssn iban card_number passport_no",
		catalog.Public:    "token_count email_opt_in has_email tokens input_tokens key order_key ip_address address.city password_changed_at phone_model secretary hotel company name",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := Name(name, catalog.String); got != want {
				t.Errorf("%s is %s, want %s", name, got, want)
			}
		}
	}
}

func TestValues(t *testing.T) {
	for want, samples := range map[catalog.Sensitivity][]string{
		catalog.Secret:    {"a note|another note|see AKIA" + strings.Repeat("A", 16), "postgres://user:word@db/x", "$2b$12$" + strings.Repeat("a", 53)},
		catalog.Sensitive: {"ada@example.com|n/a", "+44 20 7946 0000", "(555) 010-0000", "000-12-3456", "4111 1111 1111 1111", "GB82 WEST 1234 5698 7654 32", "12 High Street"},
		catalog.Public:    {"plain words", "2025-03-02", "4111111111111112", "10.1.4.200", "+12.3456789", "@handle", "A-100-200"},
	} {
		for _, sample := range samples {
			if got := Values(strings.Split(sample, "|")); got != want {
				t.Errorf("%s is %s, want %s", sample, got, want)
			}
		}
	}
	if got := Documents([]string{"kind", "to"}, []string{`[{"kind":"the usual","to":"ada@example.com"}]`}); got != catalog.Sensitive {
		t.Errorf("a document with an email is %s", got)
	}
}
