package query

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/candor/candor/catalog"
	"github.com/candor/candor/engine/internal/jsontree"
)

// Decode reads a request from JSON. An unknown or repeated key is an error, since
// ignoring it would answer a different question. What clients send in good faith is
// accepted: a blank for an absent argument; an object, list, number or boolean
// inside a string; and a formula alone for the object that would hold it.
func Decode[R any](text []byte) (R, error) {
	var request R
	if len(text) > MaxBytes {
		return request, catalog.Errorf(catalog.LimitExceeded, "The request is %d bytes and may be at most %d", len(text), MaxBytes).
			Fix("send fewer values")
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return request, nil
	}
	node, err := parse(text, "")
	if err != nil {
		return request, err
	}
	// Gemini CLI adds this to any call, to order its own work.
	node.Children = slices.DeleteFunc(node.Children, func(member jsontree.Node) bool { return member.Key == "wait_for_previous" })
	return request, decode(node, reflect.ValueOf(&request).Elem(), "")
}

// selfDecoding is a type with a JSON form of its own.
type selfDecoding interface {
	decode(node jsontree.Node, path string) error
}

func parse(text []byte, path string) (jsontree.Node, error) {
	node, err := jsontree.Parse(text)
	if errors.Is(err, jsontree.ErrTooDeep) {
		return node, catalog.Errorf(catalog.LimitExceeded, "The request is nested too deeply").
			Fix("a filter may be %d deep", MaxFilterDepth).At(path)
	}
	if err != nil {
		return node, catalog.Errorf(catalog.InvalidRequest, "This is not valid JSON (%v)", err).
			Fix("check its quotes and brackets").At(path)
	}
	return node, nil
}

func decode(node jsontree.Node, into reflect.Value, path string) error {
	if custom, ok := into.Addr().Interface().(selfDecoding); ok {
		return custom.decode(node, path)
	}
	if node.Blank() {
		return nil
	}
	if node.Form == jsontree.String && holdsJSON(node.Text, into.Type()) {
		inner, err := parse([]byte(strings.TrimSpace(node.Text)), path)
		if err != nil {
			return err
		}
		return decode(inner, into, path)
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return decode(node, into.Elem(), path)
	case reflect.Struct:
		return decodeObject(node, into, path)
	case reflect.Map:
		return decodeMap(node, into, path)
	case reflect.Slice:
		return decodeList(node, into, path)
	case reflect.Int:
		n, err := strconv.ParseFloat(node.Text, 64)
		if err != nil || n != math.Trunc(n) {
			return mismatch(node, "a whole number", path)
		}
		into.SetInt(int64(max(math.MinInt32, min(n, math.MaxInt32))))
	case reflect.Bool:
		if node.Text != "true" && node.Text != "false" {
			return mismatch(node, jsontree.Boolean.String(), path)
		}
		into.SetBool(node.Text == "true")
	default:
		if node.Form != jsontree.String {
			return mismatch(node, jsontree.String.String(), path)
		}
		into.SetString(node.Text)
	}
	return nil
}

func decodeList(node jsontree.Node, into reflect.Value, path string) error {
	oneFilter := node.Form == jsontree.Object && into.Type() == reflect.TypeFor[[]Filter]()
	if oneFilter || node.Form == jsontree.String && takesFormula(into.Type()) { // alone, it can mean only one thing
		node = jsontree.Node{Form: jsontree.List, Children: []jsontree.Node{node}}
	}
	if node.Form != jsontree.List {
		return mismatch(node, jsontree.List.String(), path)
	}
	if len(node.Children) > MaxValues {
		return catalog.Errorf(catalog.LimitExceeded, "The list has %d entries", len(node.Children)).
			Fix("values may have %d and other lists %d, so split the request", MaxValues, MaxItems).At(path)
	}
	into.Set(reflect.MakeSlice(into.Type(), len(node.Children), len(node.Children)))
	for i, child := range node.Children {
		if err := decode(child, into.Index(i), fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return err
		}
	}
	return nil
}

func decodeObject(node jsontree.Node, into reflect.Value, path string) error {
	if node.Form == jsontree.String && takesFormula(into.Type()) {
		into.FieldByName("Formula").SetString(node.Text)
		return nil
	}
	var keys []string
	var targets []reflect.Value
	for _, field := range reflect.VisibleFields(into.Type()) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" {
			keys, targets = append(keys, key), append(targets, into.FieldByIndex(field.Index))
		}
	}
	if node.Form != jsontree.Object {
		return mismatch(node, "an object with keys from: "+strings.Join(keys, ", "), path)
	}
	if strings.Count(path, "[") > 2*MaxFilterDepth { // objects inside strings escape the parser's own bound
		return catalog.Errorf(catalog.LimitExceeded, "The request is nested too deeply").
			Fix("a filter may be %d deep", MaxFilterDepth).At(path)
	}
	seen := make([]bool, len(keys))
	for _, child := range node.Children {
		at := memberPath(path, child.Key)
		i := slices.Index(keys, child.Key)
		if i < 0 && child.Key == "limit" && slices.Contains(keys, "pageSize") {
			return catalog.Errorf(catalog.InvalidRequest, "Only an entry of with has a limit").Fix("for the first rows of the answer, give pageSize").At(at).Suggest("pageSize", keys)
		}
		if i < 0 {
			return catalog.Errorf(catalog.InvalidRequest, "%s is not a key here", catalog.Quote(child.Key)).
				Fix("use one of the allowed keys").At(at).Suggest(child.Key, keys)
		}
		if seen[i] {
			return givenTwice(child.Key, at)
		}
		seen[i] = true
		if err := decode(child, targets[i], at); err != nil {
			return err
		}
	}
	return nil
}

// decodeMap reads an object whose keys are the caller's own.
func decodeMap(node jsontree.Node, into reflect.Value, path string) error {
	if node.Form != jsontree.Object {
		return mismatch(node, jsontree.Object.String(), path)
	}
	if len(node.Children) > MaxItems {
		return catalog.Errorf(catalog.LimitExceeded, "The object has %d keys", len(node.Children)).Fix("send at most %d", MaxItems).At(path)
	}
	into.Set(reflect.MakeMap(into.Type()))
	for _, child := range node.Children {
		at, key, value := memberPath(path, child.Key), reflect.ValueOf(child.Key), reflect.New(into.Type().Elem()).Elem()
		if into.MapIndex(key).IsValid() {
			return givenTwice(child.Key, at)
		}
		if err := decode(child, value, at); err != nil {
			return err
		}
		into.SetMapIndex(key, value)
	}
	return nil
}

func memberPath(path, key string) string {
	return strings.TrimPrefix(path+"."+catalog.Shorten(key, 80), ".")
}

func givenTwice(key, path string) error {
	return catalog.Errorf(catalog.InvalidRequest, "%s is given twice", catalog.Quote(key)).Fix("give it once").At(path)
}

func mismatch(node jsontree.Node, want, path string) error {
	return catalog.Errorf(catalog.InvalidRequest, "This is %s", node.Form).Fix("send %s", want).At(path)
}
