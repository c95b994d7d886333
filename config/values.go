package config

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// setFromText sets a value from its spelling. No error quotes the text, which
// may be a secret that was put under the wrong key.
func setFromText(target reflect.Value, text string) error {
	switch value := target.Addr().Interface().(type) {
	case *Secret:
		*value = NewSecret(text)
		return nil
	case *time.Duration:
		parsed, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
		*value = parsed
		return expected(err, "a time with its unit, such as 250ms, 30s or 2h")
	case encoding.TextUnmarshaler:
		return value.UnmarshalText([]byte(text))
	}

	switch kind := target.Kind(); {
	case kind == reflect.String:
		target.SetString(text)
	case kind == reflect.Bool:
		value, known := truthWords[strings.ToLower(strings.TrimSpace(text))]
		if !known {
			return errors.New("expected true or false")
		}
		target.SetBool(value)
	case target.CanInt():
		value, err := strconv.ParseInt(strings.TrimSpace(text), 10, target.Type().Bits())
		target.SetInt(value)
		return expected(err, "a whole number, such as 4096")
	case target.CanFloat():
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		target.SetFloat(value)
		return expected(err, "a number, such as 0.5")
	case kind == reflect.Slice:
		return setFromCommas(target, text)
	default:
		// A topic may be given by its name alone.
		if kind == reflect.Struct && target.FieldByName("Name").IsValid() {
			return setFromText(target.FieldByName("Name"), text)
		}
		return errors.New(`expected indented "key: value" lines`)
	}
	return nil
}

var truthWords = map[string]bool{
	"true": true, "yes": true, "on": true, "1": true,
	"false": false, "no": false, "off": false, "0": false,
}

func expected(err error, what string) error {
	if err != nil {
		return errors.New("expected " + what)
	}
	return nil
}

func setFromCommas(list reflect.Value, text string) error {
	list.SetZero()
	for part := range strings.SplitSeq(text, ",") {
		if part = strings.TrimSpace(part); part == "" {
			continue
		}
		element := reflect.New(list.Type().Elem()).Elem()
		if err := setFromText(element, part); err != nil {
			return err
		}
		list.Set(reflect.Append(list, element))
	}
	return nil
}

// readSecret sets a secret from a file, without the line end that editors add.
func readSecret(path string, target reflect.Value) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	if text = strings.TrimRight(text, "\r\n"); text == "" {
		return fmt.Errorf("%s is empty", path)
	}
	return setFromText(target, text)
}
