package apis_test

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"tunic/core/base/jsontree"
)

// sdkField is the way from the root of an SDK's type to one of its values.
type sdkField []sdkStep

type sdkStep struct {
	name      string
	variant   string // the type or the role of the object that holds it, if the SDK fixes one
	constants string // the members that say so, as JSON with a comma after each
	lists     int    // how many lists stand around its value
	kind      valueKind
	object    bool // its value is any JSON
}

type valueKind uint8

const (
	text valueKind = iota
	enumeration
	scalar
)

func fieldsOf(root reflect.Type) (fields []sdkField) {
	var open []reflect.Type
	var walk func(t reflect.Type, field sdkField)
	walk = func(t reflect.Type, field sdkField) {
		end := func(kind valueKind, object bool) {
			field = slices.Clone(field)
			field[len(field)-1].kind, field[len(field)-1].object = kind, object
			fields = append(fields, field)
		}
		switch kind := t.Kind(); {
		case kind == reflect.Pointer:
			walk(t.Elem(), field)
		case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8, t == reflect.TypeFor[string]():
			end(text, t.Name() == "RawMessage")
		case kind == reflect.Slice:
			field = slices.Clone(field)
			field[len(field)-1].lists++
			walk(t.Elem(), field)
		case kind == reflect.Map, kind == reflect.Interface:
			end(text, true)
		case kind == reflect.String:
			end(enumeration, false)
		case kind != reflect.Struct, t.NumField() == 0, t == reflect.TypeFor[time.Time]():
			end(scalar, false)
		case strings.HasPrefix(t.Name(), "Opt["):
			value, _ := t.FieldByName("Value")
			walk(value.Type, field)
		case !slices.Contains(open, t):
			open = append(open, t)
			for member := range t.Fields() {
				switch name := jsonName(member); {
				case !member.IsExported(), name == "-":
				case name == "": // a union's variant
					walk(member.Type, field)
				default:
					walk(member.Type, append(slices.Clip(field), stepInto(t, name)))
				}
			}
			open = open[:len(open)-1]
		}
	}
	walk(root, nil)
	return fields
}

func jsonName(member reflect.StructField) string {
	name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
	return name
}

func stepInto(t reflect.Type, name string) sdkStep {
	step := sdkStep{name: name}
	for member := range t.Fields() {
		if value := member.Tag.Get("default"); value != "" && jsonName(member) != name {
			step.variant = value
			step.constants += jsontree.Quote(jsonName(member)) + ":" + jsontree.Quote(value) + ","
		}
	}
	return step
}

func (f sdkField) last() sdkStep { return f[len(f)-1] }

// needsClass holds for whatever can carry text, and for every switch at a request's root.
func (f sdkField) needsClass(inAnswer bool) bool {
	return f.last().kind == text || len(f) == 1 && !inAnswer
}

// tail returns the last names of the path, which starts with $.
func (f sdkField) tail(length int) string {
	names := []string{"$"}
	for _, step := range f {
		names = append(names, step.name)
	}
	return strings.Join(names[max(len(names)-length, 0):], ".")
}

// document returns JSON that holds the canary in this field and nothing else.
func (f sdkField) document() string {
	value := jsontree.Quote(canary)
	if f.last().object {
		value = `{"id":` + value + `}`
	}
	for _, step := range slices.Backward(f) {
		value = "{" + step.constants + jsontree.Quote(step.name) + ":" + strings.Repeat("[", step.lists) + value + strings.Repeat("]", step.lists) + "}"
	}
	return value
}
