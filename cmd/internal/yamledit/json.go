package yamledit

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// FromJSON returns the value that some JSON spells, with its keys in their order and every digit of its numbers.
func FromJSON(text []byte) (Value, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return nextValue(decoder)
}

func nextValue(decoder *json.Decoder) (Value, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case nil:
		return literal("null"), nil
	case string:
		return Text(token), nil
	case json.Delim:
		return collection(decoder, token)
	default:
		return literal(fmt.Sprint(token)), nil
	}
}

func collection(decoder *json.Decoder, opener json.Delim) (Value, error) {
	var items list
	for decoder.More() {
		item, err := nextValue(decoder)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	if _, err := decoder.Token(); err != nil || opener == '[' {
		return items, err
	}
	var members Mapping
	for i := 0; i < len(items); i += 2 {
		key, _ := items[i].(Text) // the decoder gives no other key
		members = append(members, Entry{string(key), items[i+1]})
	}
	return members, nil
}
