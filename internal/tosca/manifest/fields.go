package manifest

// Get returns the value at a path, or nil.
func Get(object Object, path ...string) any {
	var value any = object
	for _, key := range path {
		fields, _ := value.(Object)
		value = fields[key]
	}
	return value
}

// String returns the string at a path, or "".
func String(object Object, path ...string) string {
	text, _ := Get(object, path...).(string)
	return text
}

// Map returns the map at a path, or nil.
func Map(object Object, path ...string) Object {
	fields, _ := Get(object, path...).(Object)
	return fields
}

// Maps returns the maps in the list at a path.
func Maps(object Object, path ...string) []Object {
	items, _ := Get(object, path...).([]any)
	var maps []Object
	for _, item := range items {
		if fields, is := item.(Object); is {
			maps = append(maps, fields)
		}
	}
	return maps
}

// Set puts a value at a path. It leaves a value of the wrong shape in its way for Normalize to report.
func Set(object Object, value any, path ...string) {
	for _, key := range path[:len(path)-1] {
		if object[key] == nil {
			object[key] = Object{}
		}
		var is bool
		if object, is = object[key].(Object); !is {
			return
		}
	}
	object[path[len(path)-1]] = value
}

// Default is Set for a path that has no value.
func Default(object Object, value any, path ...string) {
	if Get(object, path...) == nil {
		Set(object, value, path...)
	}
}

// Replace rewrites every string in a value, in place where it can.
func Replace(value any, replace func(string) string) any {
	switch value := value.(type) {
	case string:
		return replace(value)
	case []any:
		for i, item := range value {
			value[i] = Replace(item, replace)
		}
	case Object:
		for key, field := range value {
			value[key] = Replace(field, replace)
		}
	}
	return value
}
