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

func TestNamesInOtherLanguages(t *testing.T) {
	for want, names := range map[catalog.Sensitivity]string{
		catalog.Secret: "Passwort|contraseña|mot_de_passe|パスワード|Пароль",
		catalog.Sensitive: "Kontonummer|Konto-Nr.|KUNDEN_KONTONR|Numéro de compte|N° de compte|numeroCuenta|Nº de cuenta|Número da conta|numero_conto|Rekeningnummer|" +
			"Numer rachunku|Číslo účtu|Номер счёта|Расчётный счёт|口座番号|银行账号|계좌번호|Hesap No|Teléfono|Geburtsdatum",
		catalog.Public: "Kontostand|Konto|Rechnungsnummer|compte|cuenta|Kundennummer|no_contact|Betrag|caribou",
	} {
		for name := range strings.SplitSeq(names, "|") {
			if got := Name(name, catalog.String); got != want {
				t.Errorf("%s is %s, want %s", name, got, want)
			}
		}
	}
}

func TestTypeAndContentVetoAName(t *testing.T) {
	for want, fields := range map[catalog.Sensitivity][]string{
		catalog.Public: {
			"Credit card:decimal:0.59|0.64", "Credit card:integer:1200|45000", "credit_card:string:Visa|American Express", "Debit card:string:41%|9%",
			"Mobile:float:0.3333333333333333|1", "Social Security:decimal:1204.50|310.00", "emails:integer:12|0", "phone:string:yes|no",
			"assemblyPW:integer:1250|7", "assemblyPW:decimal:12.5|7.25", "token:float:0.5", "cookie:string:Chocolate chip|shortbread",
			"invoice_id:string:123-45-6789", "OrderNo:string:555-010-0000", "ref:string:900-25-0001",
		},
		catalog.Sensitive: {
			"Credit card:integer:12|4111111111111112", "credit_card:float:4.111111111111111e+15", "credit_card:string:Visa|****1234", "card_number:integer:1234",
			"phone:float:5550100|5550101", "phone:decimal:555.0100", "phone:decimal:5550100000.0|0.5", "account_number:integer:7", "Kontonummer:decimal:1234.56", "dob:float:29221.5",
			"email:string:", "invoice_id:string:ada@example.com", "ref:string:900-70-0001", "customer_id:string:123-45-6789", "Geburtsdatum:date:1980-01-01",
		},
		catalog.Secret: {
			"password:integer:1234", "password:decimal:123456.00|3.14", "password:string:letmein|no", "pw:integer:1234", "user_pw:integer:1234", "cvv:integer:123", "token:string:abc",
			"cookie:string:Oat|sid=a1", "cookie:string:dGhpcyBpcyBh", "session_cookie:string:abc", "cookie:integer:83920174", "assemblyPW:string:hunter",
		},
	} {
		for _, field := range fields {
			parts := strings.Split(field, ":")
			if got := Field(parts[0], catalog.Kind(parts[1]), strings.FieldsFunc(parts[2], func(r rune) bool { return r == '|' })); got != want {
				t.Errorf("%s is %s, want %s", field, got, want)
			}
		}
	}
}
