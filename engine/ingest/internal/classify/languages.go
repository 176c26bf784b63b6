package classify

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/internal/lazy"
)

// Names in languages other than English, as words gives them.
var (
	foreignSecret    = lazy.Regexp(`(passwort|kennwort|mot de passe|contrasena|\bsenha|wachtwoord|losenord|salasana|\bhasło|\bhaslo|\bheslo|пароль|密码|密碼|パスワ ド|비밀번호)` + suffixes)
	foreignSensitive = lazy.Regexp(`(` +
		`(konto|\bkto|rekening|karten|kort|kaart|steuer|versicherungs|person|telefon|telefoon|handy|mobil) ?(nummer|nr|numer)|bank ?(konto|rekening|verbindung)|kreditkarte|tilinumero|bankszamla(szam)?|` +
		`\b(numero|numer|numar|num|nro|no|nr|n|nº|cislo|broj) ?((de|del|da|do|di) ?)?(compte|cuenta|conta|conto|cont|konta|rachunku|uctu|tarjeta|cartao|carte|carta)( ?(bancaire|bancari[ao]|bancar|bankowego|corrente|corriente))?|` +
		`(compte|cuenta|conta|conto|carte) ?(bancaire|bancari[ao]|corrente|corriente)|(tarjeta|cartao|carta|carte) (de|di) credit[o]?|hesap (no|numarası|numarasi)|(nomor|no) rekening|so tai khoan|\b(rib|clabe|bban)|` +
		`номер (счета|карты|телефона)|(расчетныи|банковскии|лицевои) счет|номер рахунку|口座番号|[银銀]行[账帐帳][号號户戶]|[账帐帳][号號]|卡号|계좌 ?번호|رقم الحساب|` +
		`\btelefon[oe]|телефон|電話番号|电话(号码)?|手机号码?|전화 ?번호|` +
		`geburts(datum|tag)|geboortedatum|(date|fecha|data) (de |di )?(naissance|nacimiento|nascita|nascimento|urodzenia)|дата рождения|生年月日|出生日期|생년월일` +
		`)` + suffixes)
)

// words spells a name as words in lower case, with no accents.
func words(name string) string {
	bare := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) && r < 0x1000 { // the marks of kana make other letters
			return -1
		}
		return r
	}, norm.NFD.String(name))
	return strings.Join(catalog.Words(norm.NFC.String(bare)), " ")
}
