package profile

// Folded is the language's fold(v). Plain ASCII, which is most text, takes the short way.
const Folded = `CASE WHEN regexp_full_match(v, '[!-~]+(?: [!-~]+)*') THEN lower(v) ELSE
	trim(regexp_replace(translate(strip_accents(replace(replace(lower(upper(v)), 'ß', 'ss'), chr(0), ' ')), 'øłđ', 'old'), '[\t-\r\x{85}\pZ]+', ' ', 'g'), ' ') END`
